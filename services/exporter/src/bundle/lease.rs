//! Tells an erasure, in any process, that a bundle is on its way, and tells the bundle of the erasure.

use std::time::Duration;

use playhead_catalog::{EXPORT_LEASE, ErasureCatalog, Exported};
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result};
use playhead_model::ExportId;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Drop it only after all that it covers.
pub(super) struct Lease {
    erasures: ErasureCatalog,
    id: ExportId,
}

impl Lease {
    pub(super) async fn begin(erasures: &ErasureCatalog, of: &Exported) -> Result<Self> {
        Ok(Self { erasures: erasures.clone(), id: erasures.begin_export(of).await? })
    }

    /// Drops `work` if the lease ends first.
    pub(super) async fn covering<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let watch = async {
            loop {
                tokio::time::sleep(POLL_INTERVAL).await;
                self.check().await?;
            }
        };
        tokio::select! {
            outcome = work => outcome,
            ended = watch => ended,
        }
    }

    pub(super) async fn check(&self) -> Result<()> {
        let renewed = tokio::time::timeout(EXPORT_LEASE / 2, self.erasures.renew_export(self.id)).await;
        match renewed.map_err(|late| ApiError::outage(Code::Unavailable, "the catalog", late))?? {
            true => Ok(()),
            false => {
                Err(ApiError::new(Code::Conflict, "some of the evidence was erased or rejected meanwhile; ask again"))
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let erasures = self.erasures.clone();
        let id = self.id;
        tokio::spawn(async move {
            if let Err(error) = erasures.end_export(id).await {
                tracing::warn!(%error, "cannot end an export's lease; it will lapse");
            }
        });
    }
}
