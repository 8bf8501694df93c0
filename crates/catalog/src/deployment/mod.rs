//! What concerns a whole deployment: its master keys, its own keys, backups and health.

pub(crate) mod rotation;
pub(crate) mod settings;
pub(crate) mod survey;

use std::path::Path;

use crate::{Catalog, Result, db::sql};

pub use survey::{KnownObject, Stuck, Survey};

#[derive(Clone)]
pub struct DeploymentCatalog {
    pub(crate) catalog: Catalog,
}

impl DeploymentCatalog {
    /// Succeeds if the database answers.
    pub async fn check(&self) -> Result<()> {
        sql!("SELECT 1").execute(self.catalog.db.reader()).await.map(drop)
    }

    /// Writes an embedded catalog, as it is at one moment, to a new file.
    pub async fn copy_to(&self, path: &Path) -> Result<()> {
        self.catalog.db.copy_to(path).await
    }
}
