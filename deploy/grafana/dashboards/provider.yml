apiVersion: 1
providers:
  - name: shoutan
    options: { path: /etc/grafana/provisioning/dashboards }
