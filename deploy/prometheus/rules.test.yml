# promtool test rules deploy/prometheus/rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a spike fires once however many workers report it, until its evidence is 72 hours old
    interval: 1m
    input_series:
      - series: 'sidestream_open_alert_evidence_timestamp_seconds{instance="a",kind="spike",drug="sertraline",concept="Rash",episode="1f-1",link="http://page/alerts/1f"}'
        values: "-258600x20" # ten minutes short of 72 hours before the start
      - series: 'sidestream_open_alert_evidence_timestamp_seconds{instance="b",kind="spike",drug="sertraline",concept="Rash",episode="1f-1",link="http://page/alerts/1f"}'
        values: "-258600x20"
    alert_rule_test:
      - alertname: ConceptSpike
        eval_time: 9m
        exp_alerts:
          - exp_labels: {team: safety, severity: review, drug: sertraline, concept: Rash, episode: 1f-1, link: "http://page/alerts/1f"}
            exp_annotations:
              summary: Reports of Rash with sertraline have risen
              evidence: http://page/alerts/1f
              runbook: docs/runbook.md#conceptspike
      - {alertname: ConceptSpike, eval_time: 11m}
      - {alertname: SeriousEvent, eval_time: 9m}

  - name: a serious report fires until it is reviewed, and an old one never does
    interval: 1m
    input_series:
      - series: 'sidestream_open_alert_evidence_timestamp_seconds{kind="serious",drug="bupropion",concept="Convulsion",episode="2e-1",link="http://page/alerts/2e"}'
        values: "0 0 0 stale"
      - series: 'sidestream_open_alert_evidence_timestamp_seconds{kind="serious",drug="tramadol",concept="Convulsion",episode="3d-1",link="http://page/alerts/3d"}'
        values: "-900000x5"
    alert_rule_test:
      - alertname: SeriousEvent
        eval_time: 1m
        exp_alerts:
          - exp_labels: {team: safety, severity: review, drug: bupropion, concept: Convulsion, episode: 2e-1, link: "http://page/alerts/2e"}
            exp_annotations:
              summary: "Serious report: Convulsion with bupropion"
              evidence: http://page/alerts/2e
              runbook: docs/runbook.md#seriousevent
      - {alertname: SeriousEvent, eval_time: 4m}

  - name: a source is silent even when its collector has gone
    interval: 1m
    input_series:
      - {series: 'sidestream_source_last_event_timestamp_seconds{source="bluesky"}', values: "0 60 120 stale"}
      - {series: 'sidestream_source_last_event_timestamp_seconds{source="mastodon"}', values: "0+60x30"}
    alert_rule_test:
      - {alertname: SourceSilent, eval_time: 11m}
      - alertname: SourceSilent
        eval_time: 20m
        exp_alerts:
          - exp_labels: {team: operations, severity: page, source: bluesky}
            exp_annotations:
              summary: Nothing has come from bluesky for over ten minutes
              runbook: docs/runbook.md#sourcesilent

  - name: a worker is stalled only if work is waiting
    interval: 1m
    input_series:
      - {series: 'sidestream_kafka_lag_messages{instance="stuck",topic="posts"}', values: "40x30"}
      - {series: 'sidestream_last_batch_timestamp_seconds{instance="stuck"}', values: "0x30"}
      - {series: 'sidestream_kafka_lag_messages{instance="busy",topic="posts"}', values: "40x30"}
      - {series: 'sidestream_last_batch_timestamp_seconds{instance="busy"}', values: "0+60x30"}
      - {series: 'sidestream_kafka_lag_messages{instance="idle",topic="spans"}', values: "0x30"}
      - {series: 'sidestream_last_batch_timestamp_seconds{instance="idle"}', values: "0x30"}
    alert_rule_test:
      - {alertname: WorkerStalled, eval_time: 8m}
      - alertname: WorkerStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {team: operations, severity: page, instance: stuck}
            exp_annotations:
              summary: The worker at stuck has finished no batch while posts wait
              runbook: docs/runbook.md#workerstalled

  - name: one worker is enough
    interval: 1m
    input_series:
      - {series: 'up{job="worker",instance="a"}', values: "0x30"}
      - {series: 'up{job="worker",instance="b"}', values: "1x10 0x20"}
    alert_rule_test:
      - {alertname: NoWorker, eval_time: 10m}
      - alertname: NoWorker
        eval_time: 20m
        exp_alerts:
          - exp_labels: {team: operations, severity: page}
            exp_annotations:
              summary: No worker answers, so no post is stored and no safety alert can be sent
              runbook: docs/runbook.md#noworker

  - name: a large backlog that shrinks is no fault
    interval: 1m
    input_series:
      - {series: 'sidestream_kafka_lag_messages{topic="posts"}', values: "1000+200x30"}
      - {series: 'sidestream_kafka_lag_messages{topic="spans"}', values: "90000-200x30"}
    alert_rule_test:
      - {alertname: LagGrowing, eval_time: 10m}
      - alertname: LagGrowing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {team: operations, severity: ticket, topic: posts}
            exp_annotations:
              summary: The backlog of posts keeps growing
              runbook: docs/runbook.md#laggrowing

  - name: posts that may expire unread
    interval: 1m
    input_series:
      - {series: 'sidestream_kafka_at_risk_messages{topic="posts"}', values: "0x5 7x10"}
    alert_rule_test:
      - {alertname: BacklogExpiring, eval_time: 5m}
      - alertname: BacklogExpiring
        eval_time: 12m
        exp_alerts:
          - exp_labels: {team: operations, severity: page, topic: posts}
            exp_annotations:
              summary: Unread posts in posts are past half of Kafka's retention
              runbook: docs/runbook.md#backlogexpiring

  - name: the odd bad record is no fault, and a run of them is
    interval: 1m
    input_series:
      - {series: 'sidestream_posts_total{outcome="dead_lettered"}', values: "0x5 1x10 1+5x10"}
      - {series: 'sidestream_posts_total{outcome="stored"}', values: "0+500x30"}
    alert_rule_test:
      - {alertname: DeadLetters, eval_time: 15m}
      - alertname: DeadLetters
        eval_time: 25m
        exp_alerts:
          - exp_labels: {team: operations, severity: ticket}
            exp_annotations:
              summary: More than ten records were set aside in 15 minutes
              runbook: docs/runbook.md#deadletters

  - name: detection that keeps failing, but not one failed pass
    interval: 1m
    input_series:
      - {series: 'sidestream_detection_failures_total{instance="a"}', values: "0+10x30"}
      - {series: 'sidestream_detection_failures_total{instance="b"}', values: "0 1x30"}
      - {series: 'sidestream_database_up{instance="b"}', values: "1x30"}
    alert_rule_test:
      - alertname: DetectionFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {team: operations, severity: page, instance: a}
            exp_annotations:
              summary: a cannot update or read the safety alerts
              runbook: docs/runbook.md#detectionfailing

  - name: messages that keep failing, but not a short outage
    interval: 1m
    input_series:
      - {series: 'sidestream_undelivered_messages{instance="a"}', values: "2x10 0x10 1x40"}
    alert_rule_test:
      - {alertname: DeliveriesFailing, eval_time: 35m}
      - alertname: DeliveriesFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: {team: operations, severity: page}
            exp_annotations:
              summary: E-mail, chat or webhook messages have not been delivered for 30 minutes
              runbook: docs/runbook.md#deliveriesfailing
