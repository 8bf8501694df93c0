//! Where the settings say that each back end is.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use playhead_catalog::Location;
use playhead_gateway::is_confidential;
use playhead_log::KafkaSettings;
use playhead_query::Cluster;
use playhead_store::{BucketSettings, Place};
use url::Url;

use super::Settings;
use crate::server::data_folder::{CATALOG, LAKE, MASTER_KEYS};

impl Settings {
    pub(crate) fn key_file(&self) -> PathBuf {
        self.master_keys_file.clone().unwrap_or_else(|| self.data.join(MASTER_KEYS))
    }

    pub(crate) fn catalog(&self) -> Result<Location> {
        match &self.catalog_url {
            None => Ok(Location::Sqlite(self.data.join(CATALOG))),
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Ok(Location::Postgres(url.clone()))
            }
            Some(_) => bail!("PLAYHEAD_CATALOG_URL must start with postgres://; leave it out for SQLite"),
        }
    }

    pub(crate) fn store(&self) -> Result<Place> {
        const FORM: &str = "PLAYHEAD_STORE_URL must be like s3://bucket/prefix or file:///var/lib/playhead/lake";
        let Some(url) = &self.store_url else { return Ok(Place::Folder(self.data.join(LAKE))) };
        let url = Url::parse(url).ok().context(FORM)?;
        if url.scheme() == "file" {
            return url.to_file_path().ok().map(Place::Folder).context(FORM);
        }
        let is_plain = url.authority() == url.host_str().unwrap_or_default() && url.query().is_none();
        let name = url.host_str().filter(|_| url.scheme() == "s3" && is_plain).context(FORM)?;
        let prefix = url.path().trim_matches('/');
        ensure!(
            prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-/=".contains(&byte)),
            "the prefix of PLAYHEAD_STORE_URL takes letters, digits and . _ - / ="
        );
        let is_http = |url: Url| matches!(url.scheme(), "http" | "https") && url.username().is_empty();
        ensure!(
            self.s3_endpoint.as_deref().is_none_or(|endpoint| Url::parse(endpoint).is_ok_and(is_http)),
            "PLAYHEAD_S3_ENDPOINT must be like https://minio.internal:9000"
        );
        ensure!(
            self.s3_access_key_id.is_some() == self.s3_secret_access_key.is_some(),
            "PLAYHEAD_S3_ACCESS_KEY_ID and PLAYHEAD_S3_SECRET_ACCESS_KEY go together"
        );
        Ok(Place::Bucket(BucketSettings {
            name: name.into(),
            prefix: prefix.into(),
            endpoint: self.s3_endpoint.clone(),
            region: self.s3_region.clone(),
            credentials: self.s3_access_key_id.clone().zip(self.s3_secret_access_key.clone()),
        }))
    }

    /// `None` for the embedded log.
    pub(crate) fn kafka(&self, member: &str) -> Result<Option<KafkaSettings>> {
        let Some(brokers) = self.kafka_brokers.clone() else { return Ok(None) };
        let has_login = self.kafka_username.is_some();
        ensure!(
            has_login == self.kafka_password.is_some(),
            "PLAYHEAD_KAFKA_USERNAME and PLAYHEAD_KAFKA_PASSWORD go together"
        );
        // A password goes in the clear only where that is asked for.
        let uses_sasl = has_login || self.kafka_oidc_token_url.is_some();
        let implied = if uses_sasl { Some("sasl_ssl") } else { self.kafka_ca_file.as_ref().map(|_| "ssl") };
        let named = [
            ("security.protocol", self.kafka_security_protocol.clone().or(implied.map(String::from))),
            ("ssl.ca.location", self.kafka_ca_file.as_ref().map(|file| file.display().to_string())),
        ];
        let named = named.into_iter().chain(self.kafka_login()?);
        let mut options: Vec<_> = named.filter_map(|(name, value)| Some((name.into(), value?))).collect();
        for option in self.kafka_option.iter().flat_map(|list| split_options(list)) {
            let (name, value) = option.split_once('=').context("--kafka-option must be like linger.ms=5")?;
            options.push((name.trim().into(), value.trim().into()));
        }
        let prefix = self.kafka_topic_prefix.clone();
        let partitions = self.kafka_partitions.into();
        let replicas = self.kafka_replicas.map(i32::from);
        Ok(Some(KafkaSettings { brokers, prefix, partitions, replicas, member: member.into(), options }))
    }

    fn kafka_login(&self) -> Result<Vec<(&'static str, Option<String>)>> {
        let (name, secret) = (self.kafka_username.clone(), self.kafka_password.clone());
        let mechanism = self.kafka_sasl_mechanism.as_deref().map(str::to_uppercase);
        let Some(endpoint) = &self.kafka_oidc_token_url else {
            ensure!(self.kafka_oidc_scope.is_none(), "--kafka-oidc-scope needs --kafka-oidc-token-url");
            let mechanism = mechanism.or(name.as_ref().map(|_| "PLAIN".into()));
            return Ok(vec![("sasl.mechanism", mechanism), ("sasl.username", name), ("sasl.password", secret)]);
        };
        ensure!(
            Url::parse(endpoint).is_ok_and(|url| is_confidential(&url)),
            "--kafka-oidc-token-url must be an https:// URL"
        );
        ensure!(
            mechanism.is_none_or(|mechanism| mechanism == "OAUTHBEARER"),
            "--kafka-oidc-token-url is for the mechanism OAUTHBEARER; leave out --kafka-sasl-mechanism"
        );
        Ok(vec![
            ("sasl.mechanism", Some("OAUTHBEARER".into())),
            ("sasl.oauthbearer.method", Some("oidc".into())),
            ("sasl.oauthbearer.token.endpoint.url", Some(endpoint.clone())),
            ("sasl.oauthbearer.scope", self.kafka_oidc_scope.clone()),
            ("sasl.oauthbearer.client.id", name),
            ("sasl.oauthbearer.client.secret", secret),
        ])
    }

    pub(crate) fn cluster(&self) -> Result<Option<Cluster>> {
        let Some(scheduler) = &self.ballista_scheduler else { return Ok(None) };
        Ok(Some(Cluster {
            scheduler: scheduler.parse().map_err(|fault| anyhow!("--ballista-scheduler {fault}"))?,
            least_bytes: u64::from(self.ballista_min_mb) << 20,
            partitions: self.ballista_partitions.into(),
        }))
    }
}

/// A value, such as a key's password, writes its own `;` twice.
fn split_options(list: &str) -> Vec<String> {
    let options = list.replace(";;", "\0");
    options.split(';').filter(|option| !option.trim().is_empty()).map(|option| option.replace('\0', ";")).collect()
}

#[cfg(test)]
#[test]
fn a_client_secret_goes_in_the_clear_only_to_this_machine() {
    let is_taken = |url: &str| {
        let options = serde_json::json!({"kafka_brokers": "127.0.0.1:9", "kafka_oidc_token_url": url});
        serde_json::from_value::<super::Options>(options).unwrap().resolve().unwrap().kafka("a").is_ok()
    };
    assert!(["https://id.test/token", "http://localhost:8/token", "http://[::1]/token"].map(is_taken) == [true; 3]);
    assert!(["http://id.test/token", "http://localhost.id.test/", "id.test"].map(is_taken) == [false; 3]);
}
