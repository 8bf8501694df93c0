//! The settings of single sign-on, which are given together or not at all.

use std::net::IpAddr;

use anyhow::{Context, Result, anyhow, ensure};
use axum::http::HeaderName;
use ipnet::IpNet;
use playhead_gateway::{Proxy, RoleRule};

use super::Settings;

impl Settings {
    pub(crate) fn proxy(&self) -> Result<Option<Proxy>> {
        let addresses: Vec<_> = given(&self.trusted_proxy).map(range).collect::<Result<_>>()?;
        let rules: Vec<_> = given(&self.proxy_role).map(rule).collect::<Result<_>>()?;
        let identity_header = header("--proxy-identity-header", self.proxy_identity_header.as_deref())?;
        let groups_header = header("--proxy-groups-header", self.proxy_groups_header.as_deref())?;
        ensure!(
            addresses.is_empty() == identity_header.is_none() && addresses.is_empty() == rules.is_empty(),
            "--trusted-proxy, --proxy-identity-header and --proxy-role go together"
        );
        ensure!(
            groups_header.is_some() || !rules.iter().any(RoleRule::names_a_group),
            "a --proxy-role for a group needs --proxy-groups-header"
        );
        Ok(identity_header.map(|identity_header| Proxy { addresses, identity_header, groups_header, rules }))
    }
}

fn given(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(|item| item.trim()).filter(|item| !item.is_empty())
}

fn range(text: &str) -> Result<IpNet> {
    let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok();
    let range = range.with_context(|| format!("--trusted-proxy {text} must be like 10.0.4.7 or 10.0.4.0/24"))?;
    ensure!(range.prefix_len() > 0, "--trusted-proxy {text} would let anybody sign in as anybody");
    Ok(range)
}

fn rule(text: &str) -> Result<RoleRule> {
    text.parse().map_err(|fault| anyhow!("--proxy-role {text} {fault}"))
}

fn header(flag: &str, name: Option<&str>) -> Result<Option<HeaderName>> {
    name.map(|name| name.parse().map_err(|_| anyhow!("{flag} {name} is not the name of a header"))).transpose()
}
