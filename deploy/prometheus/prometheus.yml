global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: shoutan
    # By DNS, so that every replica is found.
    dns_sd_configs:
      - names: [gateway, chat, extract, ocr, compress, billing, tutor, notify]
        type: A
        port: 9100
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
