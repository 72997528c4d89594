global:
  scrape_interval: 10s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: questline
    dns_sd_configs:
      - { names: [router], type: A, port: 8080 }
      - { names: [worker, crawler], type: A, port: 9090 }
