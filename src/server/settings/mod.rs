//! The server's settings. Each is a flag, a variable and a key of the TOML file.

mod declare;
mod services;
mod sign_on;
mod web;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub(crate) const DEFAULT_DATA: &str = "./playhead-data";
pub(crate) const DEFAULT_LISTEN: &str = "127.0.0.1:7420";
const SHORTEST_ADMIN_KEY: usize = 24;
const LEAST_MEMORY_MB: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Ingest,
    Sanitizer,
    Indexer,
    Exporter,
    Review,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Text,
    Json,
}

declare::settings! {
    /// The folder for keys and for the embedded back ends [default: ./playhead-data]
    #[arg(long, env = "PLAYHEAD_DATA", value_name = "DIR")]
    data: PathBuf = DEFAULT_DATA.into();
    /// The address for the viewer, HTTP, gRPC, Flight SQL and MCP [default: 127.0.0.1:7420]
    #[arg(long, env = "PLAYHEAD_LISTEN", value_name = "ADDR")]
    listen: String;
    /// Where people reach the viewer, such as https://playhead.example.com; for OpenID Connect, and for webhooks' links
    #[arg(long, env = "PLAYHEAD_PUBLIC_URL", value_name = "URL")]
    public_url: String;
    /// A PEM certificate chain, to serve TLS on that address; read again when it changes
    #[arg(long, env = "PLAYHEAD_TLS_CERT_FILE", value_name = "FILE")]
    tls_cert_file: PathBuf;
    /// Its private key, in PEM
    #[arg(long, env = "PLAYHEAD_TLS_KEY_FILE", value_name = "FILE")]
    tls_key_file: PathBuf;
    /// The work that this process does; every process serves reads [default: all]
    #[arg(long, env = "PLAYHEAD_ROLE", value_delimiter = ',')]
    role: Vec<Role> = Role::value_variants().to_vec();
    /// A name that no other process has, and that stays across restarts [default: made in the data folder]
    #[arg(long, env = "PLAYHEAD_NODE_ID", value_name = "NAME")]
    node_id: String;
    /// Kafka's host:port list [default: a log in the data folder]
    #[arg(long, env = "PLAYHEAD_KAFKA_BROKERS", value_name = "LIST")]
    kafka_brokers: String;
    /// Starts the name of every topic and consumer group [default: playhead]
    #[arg(long, env = "PLAYHEAD_KAFKA_TOPIC_PREFIX", value_name = "PREFIX")]
    kafka_topic_prefix: String = "playhead".into();
    /// For topics that do not exist yet [default: 6]
    #[arg(long, env = "PLAYHEAD_KAFKA_PARTITIONS", value_name = "N")]
    kafka_partitions: u16 = 6;
    /// For topics that do not exist yet [default: as many as the cluster is set up for, up to 3]
    #[arg(long, env = "PLAYHEAD_KAFKA_REPLICAS", value_name = "N")]
    kafka_replicas: u16;
    /// plaintext, ssl, sasl_plaintext or sasl_ssl [default: sasl_ssl with a user name, ssl with a CA file]
    #[arg(long, env = "PLAYHEAD_KAFKA_SECURITY_PROTOCOL", value_name = "PROTOCOL")]
    kafka_security_protocol: String;
    /// PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512 [default: PLAIN]
    #[arg(long, env = "PLAYHEAD_KAFKA_SASL_MECHANISM", value_name = "NAME")]
    kafka_sasl_mechanism: String;
    /// For SASL
    #[arg(long, env = "PLAYHEAD_KAFKA_USERNAME", value_name = "NAME")]
    kafka_username: String;
    /// For SASL; prefer the variable, which other users cannot list
    #[arg(long, env = "PLAYHEAD_KAFKA_PASSWORD", value_name = "PASSWORD", hide_env_values = true)]
    kafka_password: String;
    /// An OpenID Connect token endpoint, for OAUTHBEARER; the user name and password are then the client's id and secret
    #[arg(long, env = "PLAYHEAD_KAFKA_OIDC_TOKEN_URL", value_name = "URL")]
    kafka_oidc_token_url: String;
    /// The scope to ask that endpoint for
    #[arg(long, env = "PLAYHEAD_KAFKA_OIDC_SCOPE", value_name = "SCOPE")]
    kafka_oidc_scope: String;
    /// The PEM certificates that the brokers' must come from [default: the system's]
    #[arg(long, env = "PLAYHEAD_KAFKA_CA_FILE", value_name = "FILE")]
    kafka_ca_file: PathBuf;
    /// Any setting of librdkafka; repeat it, or put `;` between them
    #[arg(long, env = "PLAYHEAD_KAFKA_OPTION", value_name = "NAME=VALUE", hide_env_values = true)]
    kafka_option: Vec<String> = Vec::new();
    /// A postgres:// URL [default: SQLite in the data folder]
    #[arg(long, env = "PLAYHEAD_CATALOG_URL", value_name = "URL", hide_env_values = true)]
    catalog_url: String;
    /// An s3://bucket/prefix or file:// URL for Parquet files and media [default: lake/ in the data folder]
    #[arg(long, env = "PLAYHEAD_STORE_URL", value_name = "URL", hide_env_values = true)]
    store_url: String;
    /// For a server other than AWS, such as https://minio.internal:9000
    #[arg(long, env = "PLAYHEAD_S3_ENDPOINT", value_name = "URL")]
    s3_endpoint: String;
    /// The bucket's region [default: AWS_REGION, or us-east-1]
    #[arg(long, env = "PLAYHEAD_S3_REGION", value_name = "NAME")]
    s3_region: String;
    /// An access key [default: the AWS_* variables, or the machine's role]
    #[arg(long, env = "PLAYHEAD_S3_ACCESS_KEY_ID", value_name = "ID")]
    s3_access_key_id: String;
    /// Its secret; prefer the variable, which other users cannot list
    #[arg(long, env = "PLAYHEAD_S3_SECRET_ACCESS_KEY", value_name = "SECRET", hide_env_values = true)]
    s3_secret_access_key: String;
    /// The master keys [default: made in the data folder]
    #[arg(long, env = "PLAYHEAD_MASTER_KEYS_FILE", value_name = "FILE")]
    master_keys_file: PathBuf;
    /// An administrator's key, of 24 characters or more [default: made in the data folder]
    #[arg(long, env = "PLAYHEAD_ADMIN_KEY", value_name = "KEY", hide_env_values = true)]
    admin_key: String;
    /// How long a browser stays signed in [default: 12]
    #[arg(long, env = "PLAYHEAD_SESSION_HOURS", value_name = "HOURS")]
    session_hours: u16 = 12;
    /// The OpenID Connect provider that signs people in, such as https://accounts.google.com
    #[arg(long, env = "PLAYHEAD_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: String;
    /// The id that the provider gave Playhead
    #[arg(long, env = "PLAYHEAD_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: String;
    /// Its secret, unless it is a public client; prefer the variable, which other users cannot list
    #[arg(long, env = "PLAYHEAD_OIDC_CLIENT_SECRET", value_name = "SECRET", hide_env_values = true)]
    oidc_client_secret: String;
    /// The scopes to ask for beside openid, with spaces or commas between them [default: email profile]
    #[arg(long, env = "PLAYHEAD_OIDC_SCOPES", value_name = "LIST")]
    oidc_scopes: String = "email profile".into();
    /// The claim that names the person; an email must be verified [default: email]
    #[arg(long, env = "PLAYHEAD_OIDC_IDENTITY_CLAIM", value_name = "NAME")]
    oidc_identity_claim: String = "email".into();
    /// The claim that lists their groups [default: groups]
    #[arg(long, env = "PLAYHEAD_OIDC_GROUPS_CLAIM", value_name = "NAME")]
    oidc_groups_claim: String = "groups".into();
    /// A role for a person, group:NAME or *; repeat it, or put `;` between them. The first that fits counts
    #[arg(long, env = "PLAYHEAD_OIDC_ROLE", value_name = "WHO=ROLE[@PROJECT,...]", value_delimiter = ';')]
    oidc_role: Vec<String> = Vec::new();
    /// The addresses or ranges of a proxy that signs people in, such as 10.0.4.0/24
    #[arg(long, env = "PLAYHEAD_TRUSTED_PROXY", value_name = "RANGE", value_delimiter = ',')]
    trusted_proxy: Vec<String> = Vec::new();
    /// The header in which that proxy names the person, such as X-Forwarded-Email
    #[arg(long, env = "PLAYHEAD_PROXY_IDENTITY_HEADER", value_name = "NAME")]
    proxy_identity_header: String;
    /// The header in which it lists their groups, with commas between them
    #[arg(long, env = "PLAYHEAD_PROXY_GROUPS_HEADER", value_name = "NAME")]
    proxy_groups_header: String;
    /// A role for a person, group:NAME or *; repeat it, or put `;` between them. The first that fits counts
    #[arg(long, env = "PLAYHEAD_PROXY_ROLE", value_name = "WHO=ROLE[@PROJECT,...]", value_delimiter = ';')]
    proxy_role: Vec<String> = Vec::new();
    /// Private addresses or ranges that webhooks may reach, also without TLS, such as 10.0.8.0/24 [default: none]
    #[arg(long, env = "PLAYHEAD_WEBHOOK_PRIVATE_RANGE", value_name = "RANGE", value_delimiter = ',')]
    webhook_private_range: Vec<String> = Vec::new();
    /// The memory that requests, stages and SQL share [default: 1024]
    #[arg(long, env = "PLAYHEAD_MEMORY_MB", value_name = "MB")]
    memory_mb: usize = 1024;
    /// The backlog at which uploads get 429; a project gets half, and each MiB counts as a recording [default: 10000]
    #[arg(long, env = "PLAYHEAD_MAX_PENDING", value_name = "N")]
    max_pending: usize = 10_000;
    /// How long a SQL query may run [default: 60]
    #[arg(long, env = "PLAYHEAD_SQL_SECONDS", value_name = "SECONDS")]
    sql_seconds: u32 = 60;
    /// How many SQL queries may run at once [default: 4]
    #[arg(long, env = "PLAYHEAD_SQL_QUERIES", value_name = "N")]
    sql_queries: u16 = 4;
    /// Ballista's scheduler, for large scans [default: every query runs here]
    #[arg(long, env = "PLAYHEAD_BALLISTA_SCHEDULER", value_name = "HOST:PORT")]
    ballista_scheduler: String;
    /// The size of the files from which a query goes to Ballista [default: 64]
    #[arg(long, env = "PLAYHEAD_BALLISTA_MIN_MB", value_name = "MB")]
    ballista_min_mb: u32 = 64;
    /// Into how many tasks Ballista cuts each stage [default: 16]
    #[arg(long, env = "PLAYHEAD_BALLISTA_PARTITIONS", value_name = "N")]
    ballista_partitions: u16 = 16;
    /// The host at which the others reach this Ballista process
    #[arg(long, env = "PLAYHEAD_BALLISTA_ADVERTISE", value_name = "HOST", hide = true)]
    ballista_advertise: String;
    /// How often small Parquet files are merged [default: 60]
    #[arg(long, env = "PLAYHEAD_COMPACT_SECONDS", value_name = "SECONDS")]
    compact_seconds: u32 = 60;
    /// How often what is past its retention period is erased, and the log trimmed [default: 600]
    #[arg(long, env = "PLAYHEAD_SWEEP_SECONDS", value_name = "SECONDS")]
    sweep_seconds: u32 = 600;
    /// For how long a cursor of the stream of changes can be used [default: 30]
    #[arg(long, env = "PLAYHEAD_JOURNAL_DAYS", value_name = "DAYS")]
    journal_days: u16 = 30;
    /// For how long the audit trail is kept, in projects without a legal hold [default: for good]
    #[arg(long, env = "PLAYHEAD_AUDIT_DAYS", value_name = "DAYS")]
    audit_days: u16;
    /// For how long a retry is recognised by its idempotency key [default: for good]
    #[arg(long, env = "PLAYHEAD_IDEMPOTENCY_DAYS", value_name = "DAYS")]
    idempotency_days: u16;
    /// For how long the clean topic keeps what is indexed, for `playhead reindex` [default: 7]
    #[arg(long, env = "PLAYHEAD_REINDEX_DAYS", value_name = "DAYS")]
    reindex_days: u16 = 7;
    /// A level, or a filter such as `warn,playhead_log=debug` [default: info]
    #[arg(long, env = "PLAYHEAD_LOG", value_name = "FILTER")]
    log: String = "info".into();
    /// How log lines are written [default: text]
    #[arg(long, env = "PLAYHEAD_LOG_FORMAT", value_name = "FORMAT")]
    log_format: LogFormat = LogFormat::Text;
    /// An OpenTelemetry collector's gRPC address, for traces, such as http://127.0.0.1:4317
    #[arg(long, env = "PLAYHEAD_OTLP_ENDPOINT", value_name = "URL")]
    otlp_endpoint: String;
}

impl Settings {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.role.contains(&role)
    }

    /// So many sixteenths of `--memory-mb`, in bytes.
    pub(crate) fn memory_share(&self, sixteenths: usize) -> usize {
        (self.memory_mb << 20) / 16 * sixteenths
    }

    fn check(&self) -> Result<()> {
        self.admin_key.as_deref().map(check_admin_key).transpose()?;
        let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        ensure!(
            self.kafka_topic_prefix.len() <= 200 && self.kafka_topic_prefix.bytes().all(is_legal),
            "--kafka-topic-prefix takes up to 200 letters, digits, dots, hyphens and underscores"
        );
        ensure!(
            self.node_id.as_ref().is_none_or(|name| name.len() <= 200 && name.bytes().all(is_legal)),
            "--node-id takes up to 200 letters, digits, dots, hyphens and underscores"
        );
        ensure!(
            self.tls_cert_file.is_some() == self.tls_key_file.is_some(),
            "--tls-cert-file and --tls-key-file go together"
        );
        ensure!(
            (LEAST_MEMORY_MB..=1 << 22).contains(&self.memory_mb),
            "--memory-mb must be from {LEAST_MEMORY_MB} to {}",
            1 << 22
        );
        let counts = [
            ("--kafka-partitions", self.kafka_partitions > 0),
            ("--kafka-replicas", self.kafka_replicas != Some(0)),
            ("--audit-days", self.audit_days != Some(0)),
            ("--idempotency-days", self.idempotency_days != Some(0)),
            ("--session-hours", self.session_hours > 0),
            ("--max-pending", self.max_pending > 0),
            ("--sweep-seconds", self.sweep_seconds > 0),
            ("--journal-days", self.journal_days > 0),
            ("--sql-seconds", self.sql_seconds > 0),
            ("--sql-queries", self.sql_queries > 0),
            ("--ballista-partitions", self.ballista_partitions > 0),
            ("--compact-seconds", self.compact_seconds > 0),
        ];
        for (flag, is_valid) in counts {
            ensure!(is_valid, "{flag} must be at least 1");
        }
        self.cluster()?;
        self.proxy()?;
        self.provider()?;
        self.public_url()?;
        self.webhook_ranges()?;
        Ok(())
    }
}

pub(super) fn check_admin_key(key: &str) -> Result<()> {
    ensure!(
        key.chars().count() >= SHORTEST_ADMIN_KEY && !key.contains(char::is_control),
        "the administrator's key (PLAYHEAD_ADMIN_KEY, or admin.key) must be one line of {SHORTEST_ADMIN_KEY} characters or more"
    );
    Ok(())
}
