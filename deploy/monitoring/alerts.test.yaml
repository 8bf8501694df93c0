# One sample a minute. Each alert is shown to fire, and to keep quiet on a case close by.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a role is down when its last process fails or leaves discovery
    interval: 1m
    input_series:
      - { series: 'up{job="playhead", role="ingest", instance="ingest-0"}', values: 1x30 }
      - { series: 'up{job="playhead", role="ingest", instance="ingest-1"}', values: 1x9 0x20 }
      - { series: 'up{job="playhead", role="sanitizer", instance="sanitizer-0"}', values: 1x14 0x15 }
      - { series: 'up{job="playhead", role="indexer", instance="indexer-0"}', values: 1x14 stale }
      - { series: 'up{job="playhead", role="exporter", instance="exporter-0"}', values: 1x30 }
      - { series: 'up{job="other", role="indexer", instance="other-0"}', values: 0x30 }
    alert_rule_test:
      - { alertname: PlayheadRoleDown, eval_time: 19m }
      - alertname: PlayheadRoleDown
        eval_time: 21m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead, role: sanitizer }
            exp_annotations: { summary: No sanitizer process answers Prometheus. }
          - exp_labels: { severity: critical, job: playhead, role: indexer }
            exp_annotations: { summary: No indexer process answers Prometheus. }
      - { alertname: PlayheadProcessDown, eval_time: 19m }
      - alertname: PlayheadProcessDown
        eval_time: 21m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead, role: ingest, instance: ingest-1 }
            exp_annotations: { summary: ingest-1 does not answer Prometheus. }

  - name: one process that loses a back end is enough, and a blip is not
    interval: 1m
    input_series:
      - { series: 'playhead_back_end_up{job="playhead", instance="a", part="store"}', values: 1 0 1 1 0x5 }
      - { series: 'playhead_back_end_up{job="playhead", instance="b", part="store"}', values: 1x10 }
      - { series: 'playhead_back_end_up{job="playhead", instance="a", part="log"}', values: 1x10 }
      - { series: 'playhead_back_end_up{job="playhead", instance="b", part="disk"}', values: 1x3 0x6 }
    alert_rule_test:
      - { alertname: PlayheadBackEndDown, eval_time: 1m }
      - alertname: PlayheadBackEndDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead, part: store }
            exp_annotations: { summary: A process cannot reach the store. }
          - exp_labels: { severity: critical, job: playhead, part: disk }
            exp_annotations: { summary: A process's data folder is full. }

  - name: only the server's own failures count
    interval: 1m
    input_series:
      - { series: 'playhead_requests_total{job="playhead", code="OK"}', values: 0+60x60 }
      - { series: 'playhead_requests_total{job="playhead", code="RATE_LIMITED"}', values: 0+30x60 }
      - { series: 'playhead_requests_total{job="playhead", code="UPLOAD_FAILED"}', values: 0+1x30 40+10x29 }
    alert_rule_test:
      - { alertname: PlayheadRequestsFailing, eval_time: 30m }
      - { alertname: PlayheadEvidenceUnavailable, eval_time: 50m }
      - alertname: PlayheadRequestsFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead }
            exp_annotations: { summary: "10% of requests fail on the server's side." }

  - name: the first missing file counts, and so does the next, but a gap in the scrapes does not
    interval: 1m
    input_series:
      - series: 'playhead_requests_total{job="playhead", code="EVIDENCE_UNAVAILABLE"}'
        values: _x10 1x29 _x20 1x19 2x20
    alert_rule_test:
      - alertname: PlayheadEvidenceUnavailable
        eval_time: 11m
        exp_alerts: &missing
          - exp_labels: { severity: warning, job: playhead }
            exp_annotations: { summary: A read could not get a file from the store. }
      - { alertname: PlayheadEvidenceUnavailable, eval_time: 30m }
      - { alertname: PlayheadEvidenceUnavailable, eval_time: 65m }
      - { alertname: PlayheadEvidenceUnavailable, eval_time: 82m, exp_alerts: *missing }

  - name: the cluster's gauges are not added up over processes
    interval: 1m
    input_series:
      - { series: 'playhead_oldest_pending_seconds{job="playhead", instance="a"}', values: 200x10 600x10 }
      - { series: 'playhead_oldest_pending_seconds{job="playhead", instance="b"}', values: 200x10 600x10 }
      - { series: 'playhead_oldest_erasure_seconds{job="playhead", instance="a"}', values: 3000x10 7200x10 }
      - { series: 'playhead_oldest_erasure_seconds{job="playhead", instance="b"}', values: 3000x10 7200x10 }
      - { series: 'playhead_rejected_recordings{job="playhead", instance="a"}', values: 0x10 1x10 }
      - { series: 'playhead_rejected_recordings{job="playhead", instance="b"}', values: 0x10 1x10 }
    alert_rule_test:
      - { alertname: PlayheadPipelineStalled, eval_time: 10m }
      - { alertname: PlayheadErasureOverdue, eval_time: 10m }
      - { alertname: PlayheadRecordingsRejected, eval_time: 10m }
      - alertname: PlayheadPipelineStalled
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead }
            exp_annotations: { summary: A recording has waited 10m 0s to become readable. }
      - alertname: PlayheadErasureOverdue
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead }
            exp_annotations: { summary: An erasure has been under way for 2h 0m 0s. }
      - alertname: PlayheadRecordingsRejected
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead }
            exp_annotations: { summary: "Rejected recordings: 1. Each can be retried only while its raw key lives." }

  - name: a stage that stays stalled is named with its process, and one that recovers is not
    interval: 1m
    input_series:
      - { series: 'playhead_stalled{job="playhead", instance="a", stage="sanitizer"}', values: 0 1 1 0x7 }
      - { series: 'playhead_stalled{job="playhead", instance="a", stage="indexer"}', values: 0x10 }
      - { series: 'playhead_stalled{job="playhead", instance="b", stage="indexer"}', values: 0x4 1x5 }
    alert_rule_test:
      - { alertname: PlayheadStageStalled, eval_time: 2m }
      - alertname: PlayheadStageStalled
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead, instance: b, stage: indexer }
            exp_annotations: { summary: The indexer of b is stalled. }

  - name: segments that wait for minutes are normal, and one that is lost is not
    interval: 1m
    input_series:
      - { series: 'playhead_oldest_uncut_seconds{job="playhead", instance="a"}', values: 300x30 900x10 }
      - { series: 'playhead_lost_segments_total{job="playhead", instance="a"}', values: 0x30 1x10 }
      - { series: 'playhead_consumer_lag_frames{job="playhead", instance="a", stage="assembler"}', values: 0+900x40 }
    alert_rule_test:
      - { alertname: PlayheadSessionsLagging, eval_time: 30m }
      - { alertname: PlayheadSegmentsLost, eval_time: 30m }
      - { alertname: PlayheadLagGrowing, eval_time: 38m }
      - alertname: PlayheadSessionsLagging
        eval_time: 38m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead }
            exp_annotations: { summary: A segment has waited 15m 0s to be cut. }
      - alertname: PlayheadSegmentsLost
        eval_time: 38m
        exp_alerts:
          - exp_labels: { severity: critical, job: playhead }
            exp_annotations: { summary: Stored segments could not be opened. }

  - name: a lag that is small or shrinks is left alone
    interval: 1m
    input_series:
      - { series: 'playhead_consumer_lag_frames{job="playhead", instance="a", stage="sanitizer"}', values: 0+40x50 }
      - { series: 'playhead_consumer_lag_frames{job="playhead", instance="b", stage="sanitizer"}', values: 0+40x50 }
      - { series: 'playhead_consumer_lag_frames{job="playhead", instance="a", stage="indexer"}', values: 9000-50x50 }
    alert_rule_test:
      - { alertname: PlayheadLagGrowing, eval_time: 35m }
      - alertname: PlayheadLagGrowing
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead, stage: sanitizer }
            exp_annotations: { summary: "The sanitizer is 1800 frames behind, and falling further back." }

  - name: a burst of failures passes, and a run of them does not
    interval: 1m
    input_series:
      - { series: 'playhead_stage_retries_total{job="playhead", stage="indexer"}', values: 1 50x29 51+1x50 }
      - { series: 'playhead_job_failures_total{job="playhead", task="compact the lake"}', values: 1 50x29 51+1x50 }
      - { series: 'playhead_sql_queries_total{job="playhead", place="fallback"}', values: 1 50x29 51+1x50 }
      - { series: 'playhead_sql_queries_total{job="playhead", place="local"}', values: 1+1x80 }
    alert_rule_test:
      - { alertname: PlayheadStageRetrying, eval_time: 2m }
      - { alertname: PlayheadJobFailing, eval_time: 10m }
      - { alertname: PlayheadSqlFallingBack, eval_time: 10m }
      - { alertname: PlayheadSqlFallingBack, eval_time: 40m }
      - alertname: PlayheadStageRetrying
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead, stage: indexer }
            exp_annotations: { summary: The indexer keeps retrying. }
      - alertname: PlayheadJobFailing
        eval_time: 65m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead, task: compact the lake }
            exp_annotations: { summary: 'The task "compact the lake" keeps failing.' }
      - alertname: PlayheadSqlFallingBack
        eval_time: 65m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead }
            exp_annotations: { summary: Queries meant for Ballista keep running in the serving process. }

  - name: a project at its rate quota is no fault
    interval: 1m
    input_series:
      - { series: 'playhead_throttled_total{job="playhead", reason="rate"}', values: 1+100x50 }
      - { series: 'playhead_throttled_total{job="playhead", reason="memory"}', values: _x20 1+1x30 }
      - { series: 'playhead_throttled_total{job="playhead", reason="storage"}', values: _x20 1+1x30 }
    alert_rule_test:
      - { alertname: PlayheadOverloaded, eval_time: 19m }
      - { alertname: PlayheadStorageQuotaReached, eval_time: 19m }
      - alertname: PlayheadOverloaded
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead, reason: memory }
            exp_annotations: { summary: Requests keep getting 429 because of memory. }
      - alertname: PlayheadStorageQuotaReached
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, job: playhead }
            exp_annotations: { summary: A project's uploads are refused because of its storage quota. }
