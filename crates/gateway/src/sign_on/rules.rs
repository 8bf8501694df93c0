//! Gives a person their role. It is worked out for each request, so a change of the rules holds at once.

use std::str::FromStr;

use playhead_catalog::AccessKey;
use playhead_contract::Code;
use playhead_model::{Grant, Person, Projects, Role};

use crate::{ApiError, Records, Result};

pub struct RoleRules {
    /// The setting that they come from.
    pub flag: &'static str,
    /// The first that fits counts.
    pub in_order: Vec<RoleRule>,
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

    fn fits(&self, person: &Person) -> bool {
        match &self.who {
            Who::Anyone => true,
            Who::Group(group) => person.groups.contains(group),
            Who::Person(identity) => *identity == person.identity.to_lowercase(),
        }
    }
}

impl RoleRules {
    pub(crate) fn rule_for(&self, person: &Person) -> Option<&RoleRule> {
        self.in_order.iter().find(|rule| rule.fits(person))
    }

    /// A key that stands for the person in one request.
    pub(crate) async fn key_for(&self, person: Person, records: &Records) -> Result<AccessKey> {
        let no_role = || ApiError::new(Code::Forbidden, format!("no {} gives {} a role", self.flag, person.identity));
        let rule = self.rule_for(&person).ok_or_else(no_role)?;
        let projects = match &rule.projects {
            None => Projects::All,
            Some(names) => {
                let all = records.projects.list(&Projects::All).await?;
                Projects::Only(all.into_iter().filter(|it| names.contains(&it.name)).map(|it| it.id).collect())
            }
        };
        Ok(AccessKey {
            id: records.hashes.person(&person.identity),
            name: person.identity,
            grant: Grant::Role(rule.role),
            projects,
            created_at: records.clock.now(),
            expires_at: None,
            revoked_at: None,
        })
    }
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
