//! Calls a server's operations over HTTP.

mod options;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use bytes::Bytes;
pub(crate) use options::ClientOptions;
use playhead_api::{
    ApiError, Code, Operation,
    operations::{Nothing, ProjectsList, projects::Project},
};
use playhead_model::Json;
use playhead_review::DEFAULT_PROJECT;
use playhead_runtime::Backoff;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::{Host, Url};

/// For how long an error that may pass is tried again.
const PATIENCE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Client {
    http: reqwest::Client,
    base: Url,
    /// By name or by id.
    project: Option<String>,
}

#[derive(Deserialize)]
struct Reply<T> {
    data: Option<T>,
    error: Option<ApiError>,
}

impl Client {
    pub(crate) fn new(url: &str, key: &str, project: Option<String>) -> Result<Self> {
        let base = Url::parse(&format!("{}/", url.trim().trim_end_matches('/')));
        let base = base.ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty());
        let base = base.context("the server's address must be like http://127.0.0.1:7420; see PLAYHEAD_URL")?;
        let authorization = HeaderValue::from_bytes(format!("Bearer {}", key.trim()).as_bytes());
        let mut authorization = authorization.context("the key holds a control character; see PLAYHEAD_KEY")?;
        authorization.set_sensitive(true);
        let headers = [(AUTHORIZATION, authorization), (CONTENT_TYPE, HeaderValue::from_static("application/json"))];
        let mut http = reqwest::Client::builder()
            .default_headers(HeaderMap::from_iter(headers))
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            // Loading them is most of the time that a short command takes.
            .tls_built_in_root_certs(base.scheme() == "https");
        if is_loopback(&base) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, base, project })
    }

    pub(crate) fn is_local(&self) -> bool {
        is_loopback(&self.base)
    }

    pub(crate) async fn call<O>(&self, input: &O::Input) -> Result<O::Output>
    where
        O: Operation<Input: Serialize, Output: DeserializeOwned>,
    {
        self.post(O::SPEC.name, &[], Json::of(input).into_bytes()).await
    }

    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        operation: &str,
        query: &[(&str, String)],
        body: Bytes,
    ) -> Result<T> {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend(["api", operation]);
        let (started, mut backoff) = (Instant::now(), Backoff::default());
        loop {
            match self.exchange(self.http.post(url.clone()).query(query).body(body.clone())).await? {
                Err(error) if may_pass(error.code) && started.elapsed() < PATIENCE => backoff.wait().await,
                outcome => return Ok(outcome?),
            }
        }
    }

    /// The one that `--project` names; else `default`, or the key's only one.
    pub(crate) async fn project(&self) -> Result<Project> {
        let mut projects = self.call::<ProjectsList>(&Nothing {}).await?.items;
        let wanted = self.project.as_deref().unwrap_or(DEFAULT_PROJECT);
        let found = projects.iter().position(|it| it.name == wanted || it.id.to_string() == wanted);
        match found.or((self.project.is_none() && projects.len() == 1).then_some(0)) {
            Some(index) => Ok(projects.swap_remove(index)),
            None => {
                let names: Vec<_> = projects.iter().take(20).map(|project| project.name.as_str()).collect();
                bail!("the key has no project named {wanted}; give --project with one of: {}", names.join(", "))
            }
        }
    }

    pub(crate) fn names_project(&self) -> bool {
        self.project.is_some()
    }

    /// The inner error is the server's own.
    async fn exchange<T: DeserializeOwned>(&self, request: reqwest::RequestBuilder) -> Result<Result<T, ApiError>> {
        let unreachable = |error: reqwest::Error| {
            let cause = anyhow!(error).root_cause().to_string();
            anyhow!("no answer from {}: {cause}; check that the server runs, and PLAYHEAD_URL", self.base)
        };
        let response = request.send().await.map_err(unreachable)?;
        let status = response.status();
        match serde_json::from_slice(&response.bytes().await.map_err(unreachable)?) {
            Ok(Reply { data: Some(data), .. }) => Ok(Ok(data)),
            Ok(Reply { error: Some(error), .. }) => Ok(Err(error)),
            _ => bail!("{} answered with status {status}, and not as this version of Playhead does", self.base),
        }
    }
}

/// An outage is reported at once. A busy server, or a recording on its way, is waited for.
fn may_pass(code: Code) -> bool {
    matches!(code, Code::RateLimited | Code::UploadPending)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
