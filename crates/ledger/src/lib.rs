//! Keeps the catalog's decisions on the object store too, where a restore of the catalog does not reach: holds,
//! revocations, periods, policies and rejections.
//!
//! It never reads what a decision says. The catalog seals each, and enacts those that it has lost.

use std::collections::BTreeSet;

use playhead_catalog::{DECISIONS, DecisionFile, GovernanceCatalog};
use playhead_model::Json;
use playhead_store::Store;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Catalog(#[from] playhead_catalog::Error),
    #[error(transparent)]
    Store(#[from] playhead_store::Error),
}

#[derive(Clone)]
pub struct Ledger {
    pub governance: GovernanceCatalog,
    pub store: Store,
}

impl Ledger {
    /// Once this has returned, no restore of the catalog undoes what was decided before.
    pub async fn copy_new(&self) -> Result<(), Error> {
        // Listed first, so that what outranks them is copied before they go.
        let outranked = self.governance.outranked_decisions().await?;
        for DecisionFile { path, content } in self.governance.decisions_to_copy().await? {
            self.store.put(&path, content.into_bytes()).await?;
            self.governance.note_decision_copied(&path, true).await?;
        }
        for path in outranked {
            match self.store.delete(&path).await {
                Ok(()) => self.governance.forget_decision(&path).await?,
                // The decision stands. `doctor` and the erasures report a bucket that keeps versions.
                Err(playhead_store::Error::Versions(_)) => break,
                Err(outage) => return Err(outage.into()),
            }
        }
        Ok(())
    }

    /// Gives each side what only the other has, and gives the number that the catalog lacked. Call it before serving,
    /// and before a sweep.
    pub async fn reconcile(&self) -> Result<usize, Error> {
        let listed = self.store.list(DECISIONS).await?.into_iter().map(|(path, _)| path);
        let stored: BTreeSet<_> = listed.filter(|path| path.ends_with(".json")).collect();
        let (known, mut lacked) = (self.governance.decision_paths().await?, 0);
        for path in stored.iter().filter(|path| !known.contains(*path)) {
            let content = match self.store.get(path).await {
                // Its project's erasure has just deleted it.
                Err(error) if error.is_not_found() => continue,
                content => content?,
            };
            let content =
                Json::parse(content).map_err(|_| playhead_catalog::Error::UnreadableDecision(path.clone()))?;
            match self.governance.decide_again(&DecisionFile { path: path.clone(), content }).await? {
                true => lacked += 1,
                false => self.store.delete(path).await?,
            }
        }
        for path in known.iter().filter(|path| !stored.contains(*path)) {
            self.governance.note_decision_copied(path, false).await?;
        }
        self.copy_new().await.map(|()| lacked)
    }
}
