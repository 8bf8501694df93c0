# Every optional part.
image: { repository: registry.example.com/playhead, tag: "1.2", pullSecrets: [registry] }
catalogUrl: { secret: playhead }
adminKey: { secret: playhead }
masterKeys:
  all: { secret: playhead-keys }
  withoutRaw: { secret: playhead-keys-without-raw }
kafka:
  brokers: kafka-0.data.svc:9093,kafka-1.data.svc:9093
  topicPrefix: evidence
  replicas: 3
  securityProtocol: sasl_ssl
  sasl: { secret: kafka-user }
  ca: { secret: kafka-ca }
  options: { client.rack: a, linger.ms: "5" }
store:
  url: s3://evidence/playhead
  endpoint: https://s3.example.com
  region: eu-west-1
  credentials: { secret: s3-user }
tls: { secret: playhead-tls }
otlpEndpoint: http://collector.tracing.svc:4317
maxPending: 2000000
roleDefaults:
  nodeSelector: { pool: evidence }
roles:
  ingest: { replicas: 3 }
  review:
    memoryMb: 4096
    resources: { limits: { memory: 6Gi } }
extraEnv:
  - { name: PLAYHEAD_SQL_SECONDS, value: "120" }
extraVolumes:
  - { name: postgres-ca, configMap: { name: postgres-ca } }
extraVolumeMounts:
  - { name: postgres-ca, mountPath: /etc/playhead/postgres, readOnly: true }
autoscaling: { enabled: true }
monitoring:
  labels: { release: prometheus }
  serviceMonitor:
    enabled: true
    apiKey: { secret: playhead-metrics }
    ca: { secret: playhead-tls }
  prometheusRule: { enabled: true }
ballista: { enabled: true }
