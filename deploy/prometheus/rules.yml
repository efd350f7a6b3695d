# Each rule has a test in rules.test.yml and a section in docs/runbook.md.
groups:
  # Spikes are found in the database, by the posts' own times. `max by` merges the processes that report them.
  - name: sidestream-safety
    rules:
      - alert: ConceptSpike
        expr: >-
          time() - max by (drug, concept, episode, link)
          (sidestream_open_alert_evidence_timestamp_seconds{kind="spike"}) < 72 * 3600
        labels: {team: safety, severity: review}
        annotations:
          summary: "Reports of {{ $labels.concept }} with {{ $labels.drug }} have risen"
          evidence: "{{ $labels.link }}"
          runbook: docs/runbook.md#conceptspike

      - alert: SeriousEvent
        expr: >-
          time() - max by (drug, concept, episode, link)
          (sidestream_open_alert_evidence_timestamp_seconds{kind="serious"}) < 72 * 3600
        labels: {team: safety, severity: review}
        annotations:
          summary: "Serious report: {{ $labels.concept }} with {{ $labels.drug }}"
          evidence: "{{ $labels.link }}"
          runbook: docs/runbook.md#seriousevent

  - name: sidestream-pipeline
    rules:
      # It looks back a day, so that a collector that has died still counts as silent.
      - alert: SourceSilent
        expr: time() - max by (source) (max_over_time(sidestream_source_last_event_timestamp_seconds[1d])) > 600
        for: 2m
        labels: {team: operations, severity: page}
        annotations:
          summary: "Nothing has come from {{ $labels.source }} for over ten minutes"
          runbook: docs/runbook.md#sourcesilent

      # Health means progress: work is waiting, and this worker has finished none.
      - alert: WorkerStalled
        expr: >-
          max by (instance) (sidestream_kafka_lag_messages) > 0
          and time() - max by (instance) (sidestream_last_batch_timestamp_seconds) > 300
        for: 5m
        labels: {team: operations, severity: page}
        annotations:
          summary: "The worker at {{ $labels.instance }} has finished no batch while posts wait"
          runbook: docs/runbook.md#workerstalled

      - alert: NoWorker
        expr: absent(up{job="worker"} == 1)
        for: 5m
        labels: {team: operations, severity: page}
        annotations:
          summary: No worker answers, so no post is stored and no safety alert can be sent
          runbook: docs/runbook.md#noworker

      - alert: LagGrowing
        expr: >-
          max by (topic) (sidestream_kafka_lag_messages) > 1000
          and max by (topic) (deriv(sidestream_kafka_lag_messages[10m])) > 0
        for: 15m
        labels: {team: operations, severity: ticket}
        annotations:
          summary: "The backlog of {{ $labels.topic }} keeps growing"
          runbook: docs/runbook.md#laggrowing

      - alert: BacklogExpiring
        expr: max by (topic) (sidestream_kafka_at_risk_messages) > 0
        for: 5m
        labels: {team: operations, severity: page}
        annotations:
          summary: "Unread posts in {{ $labels.topic }} are past half of Kafka's retention"
          runbook: docs/runbook.md#backlogexpiring

      - alert: DeadLetters
        expr: sum(increase(sidestream_posts_total{outcome="dead_lettered"}[15m])) > 10
        labels: {team: operations, severity: ticket}
        annotations:
          summary: More than ten records were set aside in 15 minutes
          runbook: docs/runbook.md#deadletters

      - alert: DetectionFailing
        expr: >-
          sum by (instance) (increase(sidestream_detection_failures_total[5m])) > 0
          or max by (instance) (sidestream_database_up) == 0
        for: 10m
        labels: {team: operations, severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot update or read the safety alerts"
          runbook: docs/runbook.md#detectionfailing

      - alert: DeliveriesFailing
        expr: max(sidestream_undelivered_messages) > 0
        for: 30m
        labels: {team: operations, severity: page}
        annotations:
          summary: E-mail, chat or webhook messages have not been delivered for 30 minutes
          runbook: docs/runbook.md#deliveriesfailing
