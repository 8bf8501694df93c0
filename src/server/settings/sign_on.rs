//! The settings of single sign-on. Those of each kind are given together or not at all.

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::http::HeaderName;
use playhead_gateway::{ProviderSettings, Proxy, RoleRule, RoleRules, is_confidential};
use url::Url;

use super::{
    Settings,
    web::{given, ranges},
};

impl Settings {
    pub(crate) fn proxy(&self) -> Result<Option<Proxy>> {
        let addresses = ranges("--trusted-proxy", &self.trusted_proxy)?;
        if let Some(range) = addresses.iter().find(|range| range.prefix_len() == 0) {
            bail!("--trusted-proxy {range} would let anybody sign in as anybody");
        }
        let rules = rules("--proxy-role", &self.proxy_role)?;
        let identity_header = header("--proxy-identity-header", self.proxy_identity_header.as_deref())?;
        let groups_header = header("--proxy-groups-header", self.proxy_groups_header.as_deref())?;
        ensure!(
            addresses.is_empty() == identity_header.is_none() && addresses.is_empty() == rules.in_order.is_empty(),
            "--trusted-proxy, --proxy-identity-header and --proxy-role go together"
        );
        ensure!(
            groups_header.is_some() || !rules.in_order.iter().any(RoleRule::names_a_group),
            "a --proxy-role for a group needs --proxy-groups-header"
        );
        Ok(identity_header.map(|identity_header| Proxy { addresses, identity_header, groups_header, rules }))
    }

    pub(crate) fn provider(&self) -> Result<Option<ProviderSettings>> {
        let rules = rules("--oidc-role", &self.oidc_role)?;
        let (issuer, client_id) = match (self.oidc_issuer.clone(), self.oidc_client_id.clone(), rules.in_order.len()) {
            (None, None, 0) if self.oidc_client_secret.is_none() => return Ok(None),
            (Some(issuer), Some(client_id), 1..) => (issuer, client_id),
            _ => bail!("--oidc-issuer, --oidc-client-id and --oidc-role go together"),
        };
        ensure!(Url::parse(&issuer).is_ok_and(|url| is_confidential(&url)), "--oidc-issuer must be an https:// URL");
        ensure!(
            !issuer.contains("/.well-known/"),
            "--oidc-issuer must end before /.well-known/, as the `issuer` in that document does"
        );
        let scopes = self.oidc_scopes.split([' ', ',']).filter(|scope| !["", "openid"].contains(scope));
        Ok(Some(ProviderSettings {
            issuer,
            client_id,
            client_secret: self.oidc_client_secret.clone(),
            scopes: scopes.map(String::from).collect(),
            identity_claim: self.oidc_identity_claim.clone(),
            groups_claim: self.oidc_groups_claim.clone(),
            rules,
            public_url: self
                .public_url()?
                .context("--oidc-issuer needs --public-url, where the provider sends people")?,
        }))
    }
}

fn rules(flag: &'static str, list: &[String]) -> Result<RoleRules> {
    let rule = |text: &str| text.parse().map_err(|fault| anyhow!("{flag} {text} {fault}"));
    Ok(RoleRules { flag, in_order: given(list).map(rule).collect::<Result<_>>()? })
}

fn header(flag: &str, name: Option<&str>) -> Result<Option<HeaderName>> {
    name.map(|name| name.parse().map_err(|_| anyhow!("{flag} {name} is not the name of a header"))).transpose()
}
