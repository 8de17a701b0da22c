# For `shoutan up`, which chooses new ports at each start and lists them in its home.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: shoutan
    file_sd_configs:
      - files: [/var/lib/shoutan/data/run/metrics-targets.json]
