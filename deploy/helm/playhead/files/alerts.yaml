# What to do on each alert is in docs/operations.md.
# Targets need a `role` label. The chart puts its own job into each selector.
# Every process reports the cluster's gauges alike, so they are read with max.
groups:
  - name: playhead-availability
    rules:
      # A stopped process may leave discovery, and then has no `up` at all.
      - alert: PlayheadRoleDown
        expr: |
          max by (job, role) (up{job="playhead", role=~"ingest|sanitizer|indexer|exporter"}) == 0
          or absent(up{job="playhead", role="ingest"})
          or absent(up{job="playhead", role="sanitizer"})
          or absent(up{job="playhead", role="indexer"})
          or absent(up{job="playhead", role="exporter"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.role }} process answers Prometheus.

      - alert: PlayheadProcessDown
        expr: up{job="playhead"} == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      - alert: PlayheadBackEndDown
        expr: min by (job, part) (playhead_back_end_up{job="playhead"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: >-
            {{ if eq $labels.part "disk" }}A process's data folder is full.{{
            else }}A process cannot reach the {{ $labels.part }}.{{ end }}

      - alert: PlayheadRequestsFailing
        expr: |
          sum by (job) (rate(playhead_requests_total{
            job="playhead", code=~"INTERNAL|UPLOAD_FAILED|EVIDENCE_UNAVAILABLE|UNAVAILABLE"
          }[5m]))
          / sum by (job) (rate(playhead_requests_total{job="playhead"}[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail on the server's side."

      # One lost file is too rare for the ratio above. A counter starts at its first increment, which increase() misses.
      - alert: PlayheadEvidenceUnavailable
        expr: |
          sum by (job) (
            increase(playhead_requests_total{job="playhead", code="EVIDENCE_UNAVAILABLE"}[15m]) > 0
            or (
              playhead_requests_total{job="playhead", code="EVIDENCE_UNAVAILABLE"}
              unless last_over_time(playhead_requests_total{job="playhead", code="EVIDENCE_UNAVAILABLE"}[1h] offset 15m)
            )
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: A read could not get a file from the store.

  - name: playhead-pipeline
    rules:
      - alert: PlayheadPipelineStalled
        expr: max by (job) (playhead_oldest_pending_seconds{job="playhead"}) > 300
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A recording has waited {{ $value | humanizeDuration }} to become readable.

      # Unlike the cluster's gauges, this one is each process's own.
      - alert: PlayheadStageStalled
        expr: playhead_stalled{job="playhead"} == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.stage }} of {{ $labels.instance }} is stalled.

      - alert: PlayheadSessionsLagging
        expr: max by (job) (playhead_oldest_uncut_seconds{job="playhead"}) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A segment has waited {{ $value | humanizeDuration }} to be cut.

      - alert: PlayheadSegmentsLost
        expr: sum by (job) (increase(playhead_lost_segments_total{job="playhead"}[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: Stored segments could not be opened.

      # The assembler is always some minutes of segments behind, and so follows the traffic.
      - alert: PlayheadLagGrowing
        expr: |
          max by (job, stage) (playhead_consumer_lag_frames{job="playhead", stage!="assembler"}) > 1000
          and max by (job, stage) (playhead_consumer_lag_frames{job="playhead"})
            > max by (job, stage) (playhead_consumer_lag_frames{job="playhead"} offset 10m)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.stage }} is {{ $value }} frames behind, and falling further back.

      - alert: PlayheadStageRetrying
        expr: sum by (job, stage) (rate(playhead_stage_retries_total{job="playhead"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.stage }} keeps retrying.

      - alert: PlayheadRecordingsRejected
        expr: max by (job) (playhead_rejected_recordings{job="playhead"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Rejected recordings: {{ $value }}. Each can be retried only while its raw key lives."

      - alert: PlayheadOverloaded
        expr: sum by (job, reason) (rate(playhead_throttled_total{job="playhead", reason=~"memory|lag"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Requests keep getting 429 because of {{ $labels.reason }}.

      - alert: PlayheadStorageQuotaReached
        expr: sum by (job) (rate(playhead_throttled_total{job="playhead", reason="storage"}[15m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A project's uploads are refused because of its storage quota.

  - name: playhead-upkeep
    rules:
      - alert: PlayheadErasureOverdue
        expr: max by (job) (playhead_oldest_erasure_seconds{job="playhead"}) > 3600
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: An erasure has been under way for {{ $value | humanizeDuration }}.

      # The window is longer than the ten minutes between two runs of the rarest task.
      - alert: PlayheadJobFailing
        expr: sum by (job, task) (rate(playhead_job_failures_total{job="playhead"}[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'The task "{{ $labels.task }}" keeps failing.'

      - alert: PlayheadSqlFallingBack
        expr: sum by (job) (rate(playhead_sql_queries_total{job="playhead", place="fallback"}[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Queries meant for Ballista keep running in the serving process.
