//! Reads who a person is from what the provider says of them.

use playhead_contract::operations::check_name;
use playhead_model::Person;
use serde_json::Value;

use super::Refused;

/// The names of the claims to read.
pub(super) struct Wanted<'a> {
    pub(super) identity: &'a str,
    /// `None` where no rule names a group.
    pub(super) groups: Option<&'a str>,
}

impl Wanted<'_> {
    pub(super) fn is_all_in(&self, claims: &Value) -> bool {
        self.identity_in(claims).is_ok() && self.groups.is_none_or(|name| claim(claims, name).is_some())
    }

    /// Each claim comes from the first source that has it.
    pub(super) fn person_in(&self, token: &Value, user_info: &Value) -> Result<Person, Refused> {
        let identity = self.identity_in(token).or_else(|refused| match claim(user_info, self.identity) {
            Some(_) => self.identity_in(user_info),
            None => Err(refused),
        })?;
        let groups = match self.groups.and_then(|name| claim(token, name).or_else(|| claim(user_info, name))) {
            Some(Value::Array(groups)) => groups.iter().filter_map(Value::as_str).map(String::from).collect(),
            Some(Value::String(group)) => vec![group.clone()],
            _ => Vec::new(),
        };
        Ok(Person { identity: identity.into(), groups })
    }

    fn identity_in<'a>(&self, claims: &'a Value) -> Result<&'a str, Refused> {
        let identity = claim(claims, self.identity).and_then(Value::as_str).filter(|it| check_name(it).is_ok());
        let identity = identity.ok_or(Refused::NoIdentity)?;
        // Many providers let a person enter any address.
        if self.identity == "email" && claims["email_verified"] != true {
            return Err(Refused::Unverified);
        }
        Ok(identity)
    }
}

/// A name may be a URL, so its dots lead into objects only where no claim has the whole name.
fn claim<'a>(claims: &'a Value, name: &str) -> Option<&'a Value> {
    claims.get(name).or_else(|| name.split('.').try_fold(claims, |within, part| within.get(part)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const EMAIL: Wanted = Wanted { identity: "email", groups: None };

    #[test]
    fn an_address_counts_only_where_its_own_source_has_verified_it() {
        let identity = |token, user_info| EMAIL.person_in(&token, &user_info).map(|it| it.identity);
        let verified = json!({"email": "desk@example.com", "email_verified": true});
        let claimed = json!({"email": "lead@example.com"});
        assert_eq!(identity(claimed.clone(), verified.clone()), Ok("desk@example.com".into()));
        assert_eq!(identity(json!({}), verified), Ok("desk@example.com".into()));
        assert_eq!(identity(claimed.clone(), json!({"email_verified": true})), Err(Refused::Unverified));
        assert_eq!(identity(json!({"email_verified": true}), claimed), Err(Refused::Unverified));
        assert_eq!(identity(json!({"email": "a\nb", "email_verified": true}), json!({})), Err(Refused::NoIdentity));
    }

    #[test]
    fn groups_are_a_list_or_one_name_and_may_be_nested() {
        let token =
            json!({"sub": "7", "hd": "example.com", "https://id.test/teams": ["a,b", 3], "realm": {"roles": ["c"]}});
        let groups =
            |name| Wanted { identity: "sub", groups: Some(name) }.person_in(&token, &json!({})).unwrap().groups;
        assert_eq!(groups("hd"), ["example.com"]);
        assert_eq!(groups("https://id.test/teams"), ["a,b"]);
        assert_eq!(groups("realm.roles"), ["c"]);
        assert!(groups("realm.groups").is_empty());
    }
}
