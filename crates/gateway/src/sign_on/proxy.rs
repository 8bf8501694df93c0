//! Takes a trusted proxy's word for who is calling. Nothing is stored.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use playhead_contract::{Code, operations::check_name};
use playhead_model::Person;

use super::RoleRules;
use crate::{ApiError, Result};

pub struct Proxy {
    pub addresses: Vec<IpNet>,
    pub identity_header: HeaderName,
    pub groups_header: Option<HeaderName>,
    pub rules: RoleRules,
}

impl Proxy {
    /// `None` unless the proxy sent the request, and names somebody.
    pub(crate) fn identify(&self, peer: IpAddr, headers: &HeaderMap) -> Result<Option<Person>> {
        if !self.addresses.iter().any(|range| range.contains(&peer.to_canonical())) {
            return Ok(None);
        }
        let Some(identity) = single(headers, &self.identity_header)? else { return Ok(None) };
        check_name(identity).map_err(|_| unusable(&self.identity_header))?;
        let groups = self.groups_header.as_ref().map(|header| single(headers, header)).transpose()?.flatten();
        let groups = groups.into_iter().flat_map(|list| list.split(',')).map(|it| it.trim().into()).collect();
        Ok(Some(Person { identity: identity.into(), groups }))
    }
}

/// Of two values one is the client's, which the proxy has failed to remove.
fn single<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Result<Option<&'a str>> {
    let mut values = headers.get_all(name).iter().map(|value| str::from_utf8(value.as_bytes()));
    match (values.next(), values.next()) {
        (None, _) => Ok(None),
        (Some(Ok(value)), None) => Ok(Some(value.trim()).filter(|value| !value.is_empty())),
        _ => Err(unusable(name)),
    }
}

fn unusable(header: &HeaderName) -> ApiError {
    ApiError::new(Code::Unauthenticated, format!("the proxy must send {header} once, as a line of UTF-8"))
}
