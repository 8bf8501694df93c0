# The chart makes no Secret and no back end. Each `secret` below names one that exists in the release's namespace.

image:
  # Required. Build it from deploy/Dockerfile.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: a postgres:// URL, with verified TLS unless it sets sslmode. Each pod of a role opens up to 16 connections.
catalogUrl: { secret: "", key: catalog-url }
# Required: 24 characters or more.
adminKey: { secret: "", key: admin-key }

masterKeys:
  # Required: for ingest and the sanitizer.
  all: { secret: "", key: master-keys.json }
  # Required: for the other roles. `playhead master-keys without-raw` makes it.
  withoutRaw: { secret: "", key: master-keys-without-raw.json }

kafka:
  # Required. KEDA connects from its own namespace, so give full host names.
  brokers: ""
  topicPrefix: playhead
  # For topics that do not exist yet. A stage has work for no more pods than this.
  partitions: 6
  # Of each partition, for topics that do not exist yet. With 0, the server goes by the brokers.
  replicas: 0
  # plaintext, ssl, sasl_plaintext or sasl_ssl
  securityProtocol: plaintext
  sasl:
    # PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512
    mechanism: SCRAM-SHA-512
    secret: ""
    usernameKey: username
    passwordKey: password
  # A tokenUrl replaces sasl.mechanism with OAUTHBEARER. sasl.secret then holds the client's id and secret.
  oidc: { tokenUrl: "", scope: "" }
  # The system's authorities if empty.
  ca: { secret: "", key: ca.crt }
  # librdkafka settings, as strings.
  options: {}

store:
  # Required: s3://bucket[/prefix]. The bucket must exist.
  url: ""
  endpoint: ""
  region: ""
  # Leave it empty for web identity, and annotate the service account.
  credentials:
    secret: ""
    accessKeyIdKey: access-key-id
    secretAccessKeyKey: secret-access-key

tls:
  # Of type kubernetes.io/tls. A renewed certificate needs no restart.
  secret: ""

log: { filter: info, format: json }
otlpEndpoint: ""
maxPending: 10000
reindexDays: 7

# Each role may set any of these for itself.
roleDefaults:
  replicas: 2
  # Caches and one very large recording come on top, so keep the memory limit well above it.
  memoryMb: 1024
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 2Gi }
  # The data folder holds spilled frames and up to 3 GiB of bundles. Nothing in it has to outlive the pod.
  scratchSize: 8Gi
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

roles:
  ingest: {}
  sanitizer: {}
  indexer: {}
  exporter: {}
  # Serves reads and SQL apart from uploads. With 0 replicas it is left out.
  review: {}

service:
  type: ClusterIP
  port: 7420
  annotations: {}

serviceAccount:
  create: true
  # The release's name if empty.
  name: ""
  annotations: {}

podDisruptionBudget:
  enabled: true

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

# For the roles and the Ballista executors: other settings, or the authority of PostgreSQL or S3.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Needs KEDA. A stage gets one pod for each lagFrames of its consumer group's lag, in place of its `replicas`.
autoscaling:
  enabled: false
  sanitizer: { minReplicas: 2, maxReplicas: 6, lagFrames: 500 }
  indexer: { minReplicas: 2, maxReplicas: 6, lagFrames: 500 }

# Needs the Prometheus Operator.
monitoring:
  # Those by which your Prometheus selects monitors and rules.
  labels: {}
  serviceMonitor:
    enabled: false
    interval: 30s
    # From `playhead key create --scope metrics.get --all-projects`.
    apiKey: { secret: "", key: metrics-key }
    # With TLS: a name in the certificate, NAME.NAMESPACE.svc if empty, and its authority unless that is a public one.
    serverName: ""
    ca: { secret: "", key: ca.crt }
  prometheusRule:
    enabled: false

# Its ports have no authentication. The chart closes them with NetworkPolicies, which your network must enforce.
ballista:
  enabled: false
  # The size of scan from which a query goes to the executors.
  minMb: 64
  scheduler:
    resources:
      requests: { cpu: 250m, memory: 256Mi }
      limits: { memory: 1Gi }
    scratchSize: 1Gi
  executor:
    replicas: 2
    # Sorts, joins and aggregates get three quarters of it. Keep the memory limit above it.
    memoryMb: 3072
    # An executor runs a task for each core that it sees, so it has a CPU limit.
    resources:
      requests: { cpu: "2", memory: 4Gi }
      limits: { cpu: "2", memory: 4Gi }
    # For shuffle files.
    scratchSize: 20Gi
