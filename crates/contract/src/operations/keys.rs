use playhead_model::{Grant, Invalid, KeyId, ProjectId, Role, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ALL, Fields, check_name, named};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Create {
    pub name: Option<String>,
    pub role: Option<Role>,
    pub scopes: Option<Vec<String>>,
    pub project_ids: Option<Vec<ProjectId>>,
    /// Later ones too.
    #[serde(default)]
    pub all_projects: bool,
    pub expires_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revoke {
    pub key_id: KeyId,
    /// Revoke it even if no other administrator of all projects is left.
    #[serde(default)]
    pub confirm_last: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Key {
    pub id: KeyId,
    pub name: String,
    pub role: Option<Role>,
    pub scopes: Vec<String>,
    /// `None` for a key of all projects.
    pub project_ids: Option<Vec<ProjectId>>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Created {
    #[serde(flatten)]
    pub about: Key,
    /// Shown this once.
    pub key: String,
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        self.name.iter().try_for_each(|name| check_name(name))?;
        let scopes = self.scopes.as_deref().unwrap_or_default();
        Invalid::unless(self.role.is_some() == scopes.is_empty(), "scopes", || "give either scopes or a role".into())?;
        for (index, scope) in scopes.iter().enumerate() {
            let all = || ALL.iter().map(|spec| spec.name).collect::<Vec<_>>().join(", ");
            Invalid::unless(named(scope).is_some(), &format!("scopes[{index}]"), || {
                format!("must be one of {}", all())
            })?;
        }
        let projects = self.project_ids.as_deref().unwrap_or_default();
        let is_one_project = self.role != Some(Role::Recorder) || projects.len() == 1;
        Invalid::unless(is_one_project, "projectIds", || "a recorder key is for exactly one project".into())?;
        Invalid::check_count("projectIds", projects.len(), 100)?;
        Invalid::unless(self.all_projects == projects.is_empty(), "projectIds", || {
            "give either projectIds or allProjects".into()
        })
    }
}

impl Fields for Revoke {}

pub fn scopes_of(grant: &Grant) -> Vec<String> {
    match grant {
        Grant::Role(role) => {
            ALL.iter().filter(|it| *role == Role::Admin || it.roles.contains(role)).map(|it| it.name.into()).collect()
        }
        Grant::Scopes(scopes) => scopes.clone(),
    }
}
