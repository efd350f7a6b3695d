# Safety alerts go to the reviewers, and only the pipeline's own faults to the engineer on call.
route:
  receiver: on-call
  group_by: [alertname]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    - receiver: reviewers
      matchers: ['team = "safety"']
      group_by: [episode]
      # Longer than the 72 hours for which evidence notifies, so only a continuing episode is repeated.
      repeat_interval: 4d

# Until a receiver has an integration, its alerts show only on Alertmanager's page. For example:
#   webhook_configs:
#     - url: https://chat.example.org/hooks/drug-safety
#       send_resolved: false
receivers:
  - name: reviewers
  - name: on-call
