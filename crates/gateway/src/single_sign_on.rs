//! Takes a trusted proxy's word for who is calling. Nothing is stored, so a change of the rules holds at once.

use std::{net::IpAddr, str::FromStr};

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use playhead_catalog::AccessKey;
use playhead_contract::{Code, operations::check_name};
use playhead_model::{Grant, KeyId, Projects, Role};

use crate::{ApiError, Records, Result};

pub struct Proxy {
    pub addresses: Vec<IpNet>,
    pub identity_header: HeaderName,
    pub groups_header: Option<HeaderName>,
    /// The first that fits counts.
    pub rules: Vec<RoleRule>,
}

/// `WHO=ROLE` or `WHO=ROLE@PROJECT,...`, where `WHO` is an identity, `group:NAME` or `*`.
#[derive(Debug, PartialEq)]
pub struct RoleRule {
    who: Who,
    role: Role,
    /// By name. Without them, all.
    projects: Option<Vec<String>>,
}

#[derive(Debug, PartialEq)]
enum Who {
    Anyone,
    Group(String),
    Person(String),
}

impl FromStr for RoleRule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (who, grant) = text.rsplit_once('=').ok_or("must be like group:support=reviewer, or *=viewer@shop")?;
        let (role, projects) = grant.split_once('@').map_or((grant, None), |(role, names)| (role, Some(names)));
        let who = match (who.trim(), who.trim().strip_prefix("group:")) {
            ("", _) | (_, Some("")) => return Err("must name a person, a group or * before the ="),
            ("*", _) => Who::Anyone,
            (_, Some(group)) => Who::Group(group.into()),
            (person, None) if person.contains('*') => return Err("takes no pattern: * stands alone"),
            (person, None) => Who::Person(person.to_lowercase()),
        };
        Ok(Self {
            who,
            role: role.trim().parse().map_err(|_| "must give uploader, viewer, reviewer, analyst or admin")?,
            projects: projects.map(|names| names.split(',').map(|name| name.trim().into()).collect()),
        })
    }
}

impl RoleRule {
    pub fn names_a_group(&self) -> bool {
        matches!(self.who, Who::Group(_))
    }
}

impl Proxy {
    /// `None` unless the proxy sent the request, and names somebody.
    pub(crate) async fn identify(
        &self,
        peer: IpAddr,
        headers: &HeaderMap,
        records: &Records,
    ) -> Result<Option<AccessKey>> {
        if !self.addresses.iter().any(|range| range.contains(&peer.to_canonical())) {
            return Ok(None);
        }
        let Some(name) = single(headers, &self.identity_header)? else { return Ok(None) };
        check_name(name).map_err(|_| unusable(&self.identity_header))?;
        let groups = self.groups_header.as_ref().map(|header| single(headers, header)).transpose()?.flatten();
        let person = name.to_lowercase();
        let fits = |rule: &&RoleRule| match &rule.who {
            Who::Anyone => true,
            Who::Group(group) => groups.is_some_and(|groups| groups.split(',').any(|it| it.trim() == group)),
            Who::Person(it) => *it == person,
        };
        let no_role = || ApiError::new(Code::Forbidden, format!("no --proxy-role gives {name} a role"));
        let rule = self.rules.iter().find(fits).ok_or_else(no_role)?;
        let projects = match &rule.projects {
            None => Projects::All,
            Some(names) => {
                let all = records.projects.list(&Projects::All).await?;
                Projects::Only(all.into_iter().filter(|it| names.contains(&it.name)).map(|it| it.id).collect())
            }
        };
        Ok(Some(AccessKey {
            id: KeyId::derived_from(records.hashes.hasher("identity").add(person).digest().first_bytes()),
            name: name.into(),
            grant: Grant::Role(rule.role),
            projects,
            created_at: records.clock.now(),
            expires_at: None,
            revoked_at: None,
        }))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_keeps_the_signs_in_its_names() {
        let rule = |who, role, projects: Option<&[&str]>| {
            Ok(RoleRule { who, role, projects: projects.map(|names| names.iter().map(|it| (*it).into()).collect()) })
        };
        assert_eq!("Lead@Example.com = admin".parse(), rule(Who::Person("lead@example.com".into()), Role::Admin, None));
        assert_eq!(
            "group:cn=support=reviewer@shop, help desk".parse(),
            rule(Who::Group("cn=support".into()), Role::Reviewer, Some(&["shop", "help desk"]))
        );
        for wrong in ["admin", "=admin", "group:=admin", "*=owner", "*@example.com=viewer"] {
            assert!(wrong.parse::<RoleRule>().is_err(), "{wrong}");
        }
    }
}
