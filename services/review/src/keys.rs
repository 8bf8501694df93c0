//! A key can make and revoke only keys that reach no further than it does, in scopes, projects and time.

use async_trait::async_trait;
use playhead_catalog::{AccessKey, Act, NewKey};
use playhead_contract::{
    Code,
    operations::{AuthMe, Items, KeysCreate, KeysList, KeysRevoke, Nothing, keys},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::{Grant, Invalid, Projects, Role};

use crate::Review;

impl Review {
    /// False if the catalog knows this secret already. One that was revoked stays revoked. A secret that `is_set` by
    /// the operator replaces the one that was set before.
    pub async fn add_administrator(&self, secret: &str, is_set: bool) -> playhead_catalog::Result<bool> {
        let key = NewKey {
            name: "administrator".into(),
            grant: Grant::Role(Role::Admin),
            projects: Projects::All,
            expires_at: None,
        };
        let act = Act::of_operator("serve");
        let added = if is_set {
            self.access.set_key(secret, key, &act).await?
        } else {
            self.access.add_key(secret, key, &act).await?
        };
        Ok(added.is_some())
    }
}

#[async_trait]
impl Handler<AuthMe> for Review {
    async fn handle(&self, caller: &Caller, _: Nothing) -> Result<keys::Key> {
        Ok(AccessKey::clone(&caller.key).present())
    }
}

#[async_trait]
impl Handler<KeysCreate> for Review {
    async fn handle(&self, caller: &Caller, input: keys::Create) -> Result<keys::Created> {
        let mut scopes = input.scopes.unwrap_or_default();
        scopes.sort();
        scopes.dedup();
        let grant = input.role.map_or(Grant::Scopes(scopes), Grant::Role);
        check_holds(caller, &grant)?;
        for project in input.project_ids.iter().flatten() {
            self.projects.get(*project, caller.projects()).await?;
        }
        let projects =
            if input.all_projects { Projects::All } else { Projects::Only(input.project_ids.unwrap_or_default()) };
        if !caller.projects().covers(&projects) {
            return Err(ApiError::new(Code::Forbidden, "only a key of all projects can make another"));
        }
        let now = self.clock.now();
        Invalid::unless(input.expires_at.is_none_or(|expiry| expiry > now), "expiresAt", || {
            "must be in the future".into()
        })?;
        let expires_at = input.expires_at.into_iter().chain(caller.key.expires_at).min();
        let name = input.name.unwrap_or_else(|| input.role.map_or("scoped", Role::as_str).into());

        let secret = playhead_keys::generate_secret();
        let key = self
            .access
            .add_key(&secret, NewKey { name, grant, projects, expires_at }, &caller.act::<KeysCreate>())
            .await?;
        Ok(keys::Created {
            about: key.ok_or_else(|| ApiError::internal("a random key exists already"))?.present(),
            key: secret,
        })
    }
}

#[async_trait]
impl Handler<KeysList> for Review {
    async fn handle(&self, caller: &Caller, _: Nothing) -> Result<Items<keys::Key>> {
        Ok(Items { items: self.access.keys(caller.projects()).await?.present() })
    }
}

#[async_trait]
impl Handler<KeysRevoke> for Review {
    async fn handle(&self, caller: &Caller, input: keys::Revoke) -> Result<keys::Key> {
        let key = self.access.key(input.key_id, caller.projects()).await?;
        check_holds(caller, &key.grant)?;
        let key = self.access.revoke_key(key.id, input.confirm_last, &caller.act::<KeysRevoke>()).await?;
        self.ledger.copy_new().await?;
        Ok(key.present())
    }
}

fn check_holds(caller: &Caller, grant: &Grant) -> Result<()> {
    let refuse =
        |what: String| Err(ApiError::new(Code::Forbidden, format!("the key that is used lacks {what} itself")));
    // A role gains scopes in later versions, so holding those it has today is not enough.
    if let Grant::Role(role) = grant
        && ![Grant::Role(Role::Admin), Grant::Role(*role)].contains(&caller.key.grant)
    {
        return refuse(format!("the role {role}"));
    }
    keys::scopes_of(grant)
        .iter()
        .find(|scope| !caller.holds(scope))
        .map_or(Ok(()), |scope| refuse(format!("the scope {scope}")))
}
