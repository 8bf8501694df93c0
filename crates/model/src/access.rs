//! What a key may do, and where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{KeyId, ProjectId, named_enum};

named_enum! {
    /// A set of scopes. Each operation says which roles hold it.
    pub enum Role {
        /// Public: it stands in a site's pages, and only sends segments.
        Recorder = "recorder",
        Uploader = "uploader",
        Viewer = "viewer",
        Reviewer = "reviewer",
        Analyst = "analyst",
        Admin = "admin",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Grant {
    Role(Role),
    Scopes(Vec<String>),
}

/// In JSON, `"all"` or `{"only": [ids]}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Projects {
    /// Later ones too.
    All,
    Only(Vec<ProjectId>),
}

impl Projects {
    pub fn contains(&self, project: ProjectId) -> bool {
        match self {
            Self::All => true,
            Self::Only(projects) => projects.contains(&project),
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        match other {
            Self::All => *self == Self::All,
            Self::Only(projects) => projects.iter().all(|project| self.contains(*project)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Actor {
    pub id: KeyId,
    pub name: String,
}

named_enum! {
    pub enum CaptureMode {
        Origins = "origins",
        Any = "any",
    }
}

/// Somebody whom single sign-on has vouched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub identity: String,
    pub groups: Vec<String>,
}
