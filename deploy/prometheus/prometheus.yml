# The host names are those of deploy/compose.yaml. `make up` swaps them for loopback addresses.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  # DNS finds every replica.
  - job_name: worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 9464}
  - job_name: collector
    dns_sd_configs:
      - {names: [collector], type: A, port: 9465}
