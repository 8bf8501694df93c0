//! Posts one message, signed as the Standard Webhooks specification says.

use std::{error::Error, iter::successors, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use ipnet::IpNet;
use playhead_catalog::Endpoint;
use playhead_model::{NoticeId, Timestamp};
use reqwest::{Client, Response, header, redirect};
use ring::hmac;
use url::Url;

use crate::addresses::{Addresses, Barred};

pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

pub struct Courier {
    with_tls: (Addresses, Client),
    in_the_clear: (Addresses, Client),
}

pub(crate) struct Undelivered {
    pub(crate) cause: String,
    /// What the target asked for with `Retry-After`.
    pub(crate) pause: Duration,
}

impl<T: ToString> From<T> for Undelivered {
    fn from(cause: T) -> Self {
        Self { cause: cause.to_string(), pause: Duration::ZERO }
    }
}

impl Courier {
    pub fn new(private_ranges: Vec<IpNet>) -> reqwest::Result<Self> {
        let private_ranges: Arc<[IpNet]> = private_ranges.into();
        let route = |has_tls| {
            let addresses = Addresses { private_ranges: private_ranges.clone(), has_tls };
            // A proxy would resolve the name by itself, and a redirect could lead anywhere.
            let client = Client::builder()
                .no_proxy()
                .redirect(redirect::Policy::none())
                .dns_resolver(Arc::new(addresses.clone()))
                .tls_built_in_root_certs(has_tls)
                .user_agent(concat!("Playhead/", env!("CARGO_PKG_VERSION")))
                .timeout(PATIENCE);
            client.build().map(|client| (addresses, client))
        };
        Ok(Self { with_tls: route(true)?, in_the_clear: route(false)? })
    }

    pub(crate) fn client_for(&self, url: &Url) -> Result<&Client, Barred> {
        let (addresses, client) = if url.scheme() == "https" { &self.with_tls } else { &self.in_the_clear };
        addresses.check_url(url).map(|()| client)
    }

    pub(crate) async fn post(
        &self,
        to: &Endpoint,
        id: NoticeId,
        body: String,
        now: Timestamp,
    ) -> Result<(), Undelivered> {
        let (url, seconds) = (Url::parse(&to.url)?, now.0 / 1000);
        let key = hmac::Key::new(hmac::HMAC_SHA256, &to.signing_key);
        let signature = BASE64_STANDARD.encode(hmac::sign(&key, format!("{id}.{seconds}.{body}").as_bytes()));
        let request = self
            .client_for(&url)?
            .post(url)
            .header(header::CONTENT_TYPE, "application/json")
            .header("webhook-id", id.to_string())
            .header("webhook-timestamp", seconds)
            .header("webhook-signature", format!("v1,{signature}"));
        verdict(&request.body(body).send().await.map_err(cause_of)?)
    }
}

/// As the specification's libraries take it.
pub(crate) fn secret_of(endpoint: &Endpoint) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(endpoint.signing_key))
}

/// The answer's body is never read.
fn verdict(answer: &Response) -> Result<(), Undelivered> {
    let status = answer.status();
    if status.is_success() {
        return Ok(());
    }
    let note = if status.is_redirection() { ", and redirects are not followed" } else { "" };
    let seconds = answer.headers().get(header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
    Err(Undelivered { cause: format!("it answered {status}{note}"), pause: Duration::from_secs(seconds.unwrap_or(0)) })
}

/// The innermost cause says most, and does not quote the URL.
fn cause_of(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return format!("it did not answer within {} seconds", PATIENCE.as_secs());
    }
    let error = error.without_url();
    successors(Some(&error as &dyn Error), |it| (*it).source()).last().unwrap_or(&error).to_string()
}
