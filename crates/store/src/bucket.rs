//! A bucket on S3, or on a server that speaks its protocol.

use std::{
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{Method, Response};
use object_store::{
    BackoffConfig, ClientConfigKey, ClientOptions, ObjectStore, RetryConfig,
    aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey, AwsAuthorizer},
    client::{HttpClient, HttpConnector, HttpRequest, HttpRequestBody, ReqwestConnector},
    path::Path,
    prefix::PrefixStore,
    signer::Signer,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::Result;

/// As S3's signatures have it.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IDLE_LIFE: Duration = Duration::from_secs(5);
const DEFAULT_REGION: &str = "us-east-1";

/// What is left out comes from the `AWS_*` variables, or from the machine's role.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BucketSettings {
    pub name: String,
    /// A folder within the bucket, or empty.
    pub prefix: String,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    /// An access key's id and its secret.
    pub credentials: Option<(String, String)>,
}

pub(crate) struct Bucket {
    s3: AmazonS3,
    prefix: String,
    region: String,
    client: HttpClient,
    /// Set once the bucket has said so, or a deletion has left a marker in place of the object.
    pub(crate) is_versioned: AtomicBool,
    versioning_asked_at: Mutex<Option<Instant>>,
    refusal: Mutex<Option<String>>,
}

impl Bucket {
    pub(crate) fn new(settings: &BucketSettings) -> Result<Self> {
        // Callers wait out an outage themselves, and a request must not hang on one for minutes.
        let backoff = BackoffConfig { max_backoff: Duration::from_secs(1), ..BackoffConfig::default() };
        let retries = RetryConfig { backoff, max_retries: 3, retry_timeout: Duration::from_secs(10) };
        let mut builder = AmazonS3Builder::from_env().with_bucket_name(&settings.name).with_retry(retries);
        // Idle connections go silent together, and each would cost a request its whole time-out.
        builder =
            builder.with_config(AmazonS3ConfigKey::Client(ClientConfigKey::PoolIdleTimeout), format!("{IDLE_LIFE:?}"));
        if let Some(endpoint) = &settings.endpoint {
            builder = builder.with_endpoint(endpoint).with_allow_http(endpoint.starts_with("http://"));
        }
        if let Some((id, secret)) = &settings.credentials {
            builder = builder.with_access_key_id(id).with_secret_access_key(secret);
        }
        let region = (settings.region.clone())
            .or_else(|| builder.get_config_value(&AmazonS3ConfigKey::Region))
            .unwrap_or_else(|| DEFAULT_REGION.into());
        Ok(Self {
            s3: builder.with_region(&region).build()?,
            prefix: settings.prefix.clone(),
            region,
            client: ReqwestConnector::default()
                .connect(&ClientOptions::new().with_allow_http(true).with_pool_idle_timeout(IDLE_LIFE))?,
            is_versioned: AtomicBool::new(false),
            versioning_asked_at: Mutex::default(),
            refusal: Mutex::default(),
        })
    }

    pub(crate) fn objects(&self) -> Arc<dyn ObjectStore> {
        Arc::new(PrefixStore::new(self.s3.clone(), &*self.prefix))
    }

    pub(crate) fn versioning_asked_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.versioning_asked_at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why the last deletion of a version was refused, if it was.
    pub(crate) fn refusal(&self) -> MutexGuard<'_, Option<String>> {
        self.refusal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Within the whole bucket.
    pub(crate) fn key_of(&self, path: &str) -> Path {
        Path::from(&*self.prefix).parts().chain(Path::from(path).parts()).collect()
    }

    /// For the calls that object_store lacks. An empty key stands for the bucket.
    pub(crate) async fn call(&self, method: Method, key: &Path, query: &[(&str, &str)]) -> Result<Response<Bytes>> {
        let mut url = self.s3.signed_url(method.clone(), key, Duration::ZERO).await?;
        let pairs: Vec<_> =
            query.iter().map(|(name, it)| format!("{name}={}", utf8_percent_encode(it, RESERVED))).collect();
        url.set_query((!pairs.is_empty()).then(|| pairs.join("&")).as_deref());
        let mut request = HttpRequest::new(HttpRequestBody::empty());
        (*request.method_mut(), *request.uri_mut()) = (method, url.as_str().parse().map_err(io::Error::other)?);
        let credential = self.s3.credentials().get_credential().await?;
        AwsAuthorizer::new(&credential, "s3", &self.region).authorize(&mut request, None);
        let (head, body) = self.client.execute(request).await.map_err(io::Error::other)?.into_parts();
        Ok(Response::from_parts(head, body.bytes().await.map_err(io::Error::other)?))
    }
}
