# Every role and back end on one machine, with one copy of the data. See docs/deploy.md.
name: playhead

x-playhead: &playhead
  image: playhead:local
  # The service master-keys builds it. No registry has it.
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-store-settings: &store-settings
  PLAYHEAD_STORE_URL: s3://playhead
  PLAYHEAD_S3_ENDPOINT: http://minio:9000
  PLAYHEAD_S3_REGION: us-east-1
  PLAYHEAD_S3_ACCESS_KEY_ID: playhead
  PLAYHEAD_S3_SECRET_ACCESS_KEY: &minio-password ${MINIO_PASSWORD:?run deploy/compose/make-env}

# There is no PLAYHEAD_NODE_ID: each container keeps an id in its own data volume, so a service can be scaled.
x-settings: &settings
  <<: *store-settings
  PLAYHEAD_KAFKA_BROKERS: kafka:9092
  PLAYHEAD_CATALOG_URL: postgres://playhead:${POSTGRES_PASSWORD:?run deploy/compose/make-env}@postgres/playhead?sslmode=disable
  PLAYHEAD_ADMIN_KEY: ${PLAYHEAD_ADMIN_KEY:?run deploy/compose/make-env}
  # Passed on only if .env sets it.
  PLAYHEAD_BALLISTA_SCHEDULER:

x-role: &role
  <<: *playhead
  restart: unless-stopped
  # A drain takes up to 28 seconds.
  stop_grace_period: 35s
  mem_limit: 2g
  networks: [private]
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }
    master-keys: { condition: service_completed_successfully }
  healthcheck:
    # The image has no HTTP client.
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/7420 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && head -n1 <&3 | grep -q ' 200 '
    interval: 10s
    timeout: 8s
    start_period: 60s

x-with-raw-key: &with-raw-key
  <<: *role
  environment:
    <<: *settings
    PLAYHEAD_MASTER_KEYS_FILE: /etc/playhead/keys/master-keys.json
  volumes: [/var/lib/playhead, "keys:/etc/playhead/keys:ro"]

x-without-raw-key: &without-raw-key
  <<: *role
  environment:
    <<: *settings
    PLAYHEAD_MASTER_KEYS_FILE: /etc/playhead/keys-without-raw/master-keys.json
  volumes: [/var/lib/playhead, "keys-without-raw:/etc/playhead/keys-without-raw:ro"]

x-ballista: &ballista
  <<: *playhead
  profiles: [ballista]
  restart: unless-stopped
  mem_limit: 2g
  networks: [private]

x-executor: &executor
  <<: *ballista
  command: [ballista, executor, --listen, "0.0.0.0:50051"]
  depends_on:
    ballista-scheduler: { condition: service_started }
    bucket: { condition: service_completed_successfully }

x-minio: &minio
  image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-04-22T22-12-26Z}
  networks: [private]

services:
  # Only this role takes uploads, and it serves everything else too.
  ingest:
    <<: *with-raw-key
    command: [serve, --role, ingest]
    networks: [private, published]
    ports: ["127.0.0.1:7420:7420"]

  sanitizer:
    <<: *with-raw-key
    command: [serve, --role, sanitizer]

  indexer:
    <<: *without-raw-key
    command: [serve, --role, indexer]

  exporter:
    <<: *without-raw-key
    command: [serve, --role, exporter]

  review:
    <<: *without-raw-key
    command: [serve, --role, review]
    networks: [private, published]
    ports: ["127.0.0.1:7421:7420"]

  master-keys:
    <<: *playhead
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    network_mode: none
    volumes: ["keys:/etc/playhead/keys", "keys-without-raw:/etc/playhead/keys-without-raw"]
    working_dir: /etc/playhead
    entrypoint: [sh, -ec]
    # The copy is made at every start, so that it follows a rotation.
    command:
      - |
        test -e keys/master-keys.json || playhead master-keys generate --out keys/master-keys.json
        playhead master-keys without-raw keys/master-keys.json --out keys-without-raw/master-keys.json

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    networks: [private]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      CLUSTER_ID: cGxheWhlYWQtY29tcG9zZQ
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # With no second replica, only the disk keeps an acknowledged upload through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 30s
      timeout: 20s
      start_period: 90s

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    # Each process opens up to 16 connections.
    command: [postgres, -c, max_connections=300]
    networks: [private]
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: playhead
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/compose/make-env}
    healthcheck:
      # Over TCP, which is closed while the image is still making the database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, playhead]
      interval: 5s
      start_period: 60s

  minio:
    <<: *minio
    restart: unless-stopped
    command: [server, /data]
    volumes: ["minio:/data"]
    environment:
      MINIO_ROOT_USER: playhead
      MINIO_ROOT_PASSWORD: *minio-password
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 5s
      timeout: 5s
      start_period: 60s

  bucket:
    <<: *minio
    entrypoint: [mc, mb, --ignore-existing, store/playhead]
    command: []
    environment:
      MC_HOST_store: http://playhead:${MINIO_PASSWORD:?run deploy/compose/make-env}@minio:9000
    depends_on:
      minio: { condition: service_healthy }

  ballista-scheduler:
    <<: *ballista
    command: [ballista, scheduler, --listen, "0.0.0.0:50050"]
    environment:
      PLAYHEAD_BALLISTA_ADVERTISE: ballista-scheduler

  ballista-executor-1:
    <<: *executor
    environment:
      <<: *store-settings
      PLAYHEAD_BALLISTA_SCHEDULER: ballista-scheduler:50050
      PLAYHEAD_BALLISTA_ADVERTISE: ballista-executor-1

  ballista-executor-2:
    <<: *executor
    environment:
      <<: *store-settings
      PLAYHEAD_BALLISTA_SCHEDULER: ballista-scheduler:50050
      PLAYHEAD_BALLISTA_ADVERTISE: ballista-executor-2

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    networks: [private, published]
    ports: ["127.0.0.1:9090:9090"]
    secrets: [metrics-key]
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    profiles: [monitoring]
    restart: unless-stopped
    networks: [published]
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/compose/make-env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/playhead.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/playhead.yaml:ro
      - ./monitoring/dashboard.json:/etc/grafana/dashboards/playhead.json:ro
      - grafana:/var/lib/grafana

networks:
  # Kafka and Ballista have no authentication here.
  private: { internal: true }
  published:

secrets:
  metrics-key: { environment: METRICS_KEY }

volumes:
  keys:
  keys-without-raw:
  kafka:
  postgres:
  minio:
  prometheus:
  grafana:
