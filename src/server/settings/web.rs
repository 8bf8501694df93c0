//! The addresses at which people reach the server, and that its webhooks may reach.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ipnet::IpNet;
use url::Url;

use super::Settings;

impl Settings {
    pub(crate) fn public_url(&self) -> Result<Option<Url>> {
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.as_str() == url.origin().ascii_serialization() + "/"
        };
        let read = |text: &String| Url::parse(text).ok().filter(is_origin);
        let form = "--public-url must be like https://playhead.example.com, without a path";
        self.public_url.as_ref().map(|text| read(text).context(form)).transpose()
    }

    pub(crate) fn webhook_ranges(&self) -> Result<Vec<IpNet>> {
        ranges("--webhook-private-range", &self.webhook_private_range)
    }
}

pub(super) fn given(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(|item| item.trim()).filter(|item| !item.is_empty())
}

pub(super) fn ranges(flag: &str, list: &[String]) -> Result<Vec<IpNet>> {
    let range = |text: &str| {
        let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok();
        range.with_context(|| format!("{flag} {text} must be like 10.0.4.7 or 10.0.4.0/24"))
    };
    given(list).map(range).collect()
}
