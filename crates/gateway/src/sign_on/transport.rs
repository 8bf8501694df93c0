//! The server's requests to the provider.

use std::{io, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use openidconnect::{AsyncHttpClient, HttpRequest, HttpResponse};
use playhead_model::limits::MIB;
use url::{Host, Url};

const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_ANSWER: usize = MIB;

/// Whether nobody on the way can read what is sent there.
pub fn is_confidential(url: &Url) -> bool {
    let is_loopback = |host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    url.scheme() == "https" || url.scheme() == "http" && url.host().is_some_and(is_loopback)
}

pub(super) struct Transport(reqwest::Client);

impl Transport {
    pub(super) fn new() -> reqwest::Result<Self> {
        reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE).build().map(Self)
    }

    async fn send(&self, request: HttpRequest) -> io::Result<HttpResponse> {
        let request = reqwest::Request::try_from(request).map_err(io::Error::other)?;
        if !is_confidential(request.url()) {
            return Err(io::Error::other(format!("{} is not an https:// URL", request.url())));
        }
        let mut answer = self.0.execute(request).await.map_err(io::Error::other)?;
        let mut response = HttpResponse::default();
        (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
        while let Some(chunk) = answer.chunk().await.map_err(io::Error::other)? {
            response.body_mut().extend(chunk);
            if response.body().len() > LONGEST_ANSWER {
                return Err(io::Error::other("the answer is longer than 1 MiB"));
            }
        }
        Ok(response)
    }
}

impl<'c> AsyncHttpClient<'c> for Transport {
    type Error = io::Error;
    type Future = BoxFuture<'c, io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        self.send(request).boxed()
    }
}
