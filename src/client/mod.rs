//! Calls a server's operations over HTTP.

mod downloads;
mod flight;
mod options;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use bytes::Bytes;
use playhead_contract::{
    Code, Operation,
    operations::{Nothing, ProjectsList, assets::Uploaded, projects::Project},
};
use playhead_gateway::ApiError;
use playhead_model::{Json, ProjectId, ThreadId};
use playhead_review::DEFAULT_PROJECT;
use playhead_runtime::Backoff;
use reqwest::{
    RequestBuilder, Response, StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::{Host, Url};

pub(crate) use options::ClientOptions;

/// For how long an error that may pass is tried again.
const PATIENCE: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Client {
    http: reqwest::Client,
    base: Url,
    authorization: HeaderValue,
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
        let headers =
            [(AUTHORIZATION, authorization.clone()), (CONTENT_TYPE, HeaderValue::from_static("application/json"))];
        let mut http = reqwest::Client::builder()
            .default_headers(HeaderMap::from_iter(headers))
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            // Loading them is most of the time that a short command takes.
            .tls_built_in_root_certs(base.scheme() == "https");
        if is_loopback(&base) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, base, authorization, project })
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
        self.json_of(self.http.post(self.url(["api", operation])).query(query).body(body)).await
    }

    pub(crate) async fn put_video(&self, thread: ThreadId, query: &[(&str, String)], file: Bytes) -> Result<Uploaded> {
        self.json_of(self.http.put(self.url(["api", "threads", &thread.to_string(), "video"])).query(query).body(file))
            .await
    }

    /// The project that `--project` names, if it is given. An id is taken as it is, since its project may be erased.
    pub(crate) async fn named_project(&self) -> Result<Option<ProjectId>> {
        match self.project.as_deref().map(str::parse) {
            None => Ok(None),
            Some(Ok(id)) => Ok(Some(id)),
            Some(Err(_)) => Ok(Some(self.project().await?.id)),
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

    fn url<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend(path);
        url
    }

    async fn json_of<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let reply: Reply<T> = self.read(self.send(request).await?).await?;
        reply.data.ok_or_else(|| self.not_playhead(StatusCode::OK))
    }

    /// Gives a response with status 200. The server's own error is an [`ApiError`].
    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let started = Instant::now();
        let mut backoff = Backoff::default();
        loop {
            let request = request.try_clone().expect("a body is bytes, not a stream");
            let response = request.send().await.map_err(|error| self.unreachable(error))?;
            let status = response.status();
            if status == StatusCode::OK {
                return Ok(response);
            }
            let error = self.read::<()>(response).await?.error.ok_or_else(|| self.not_playhead(status))?;
            let asked =
                Duration::from_secs(error.retry_after().filter(|_| error.code == Code::RateLimited).unwrap_or(0));
            if !may_pass(error.code) || started.elapsed() + asked > PATIENCE {
                return Err(error.into());
            }
            tokio::join!(tokio::time::sleep(asked), backoff.wait());
        }
    }

    async fn read<T: DeserializeOwned>(&self, response: Response) -> Result<Reply<T>> {
        let status = response.status();
        let body = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&body).map_err(|_| self.not_playhead(status))
    }

    fn unreachable(&self, error: reqwest::Error) -> anyhow::Error {
        let cause = anyhow!(error).root_cause().to_string();
        anyhow!("no answer from {}: {cause}; check that the server runs, and PLAYHEAD_URL", self.base)
    }

    fn not_playhead(&self, status: StatusCode) -> anyhow::Error {
        anyhow!("{} answered with status {status}, and not as this version of Playhead does", self.base)
    }
}

/// A busy server, a recording on its way and an upload that was not stored are waited for. Any other outage is reported
/// at once.
fn may_pass(code: Code) -> bool {
    matches!(code, Code::RateLimited | Code::UploadPending | Code::UploadFailed)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
