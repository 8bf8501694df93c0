//! What a catalog had decided before it kept records of that.

use playhead_model::{ProjectId, Timestamp, media::Redaction};

use super::Record;
use crate::{
    AccessKey, GovernanceCatalog, Hold, Result, StoredPolicy,
    db::{Row, sql},
    governance::{decisions::Decision, retention},
};

impl GovernanceCatalog {
    /// Does nothing once the records have begun. Call it after the store's own decisions have been enacted.
    pub async fn begin_decisions(&self) -> Result<()> {
        // They are dated to the start of time, so that they outrank nothing.
        let record = |project, decision| Record { project, at: Timestamp(1), decision };
        let mut tx = self.catalog.db.write().await?;
        let matter = record(None, Decision::Begun { shares: Vec::new() }).matter();
        if sql!("SELECT count(*) AS n FROM decisions WHERE matter = $1", matter).count(&mut *tx).await? > 0 {
            return Ok(());
        }
        type Read = fn(&Row) -> Result<Option<Decision>>;
        let kinds: [(&str, Read); 5] = [
            ("* FROM holds", |row| Ok(Some(Decision::Held { hold: Hold::read(row)? }))),
            ("*, CAST(NULL AS TEXT) AS project_id FROM access_keys WHERE revoked_at IS NOT NULL", |row| {
                Ok(Some(Decision::KeyRevoked { key: AccessKey::read(row)?, hash: row.get("hash")? }))
            }),
            ("* FROM policies", |row| {
                let StoredPolicy { policy, origin } = StoredPolicy::read(row)?;
                let (version, source) = (policy.version, policy.source);
                Ok(origin.map(|(author, created_at)| Decision::Policy { version, source, author, created_at }))
            }),
            ("* FROM applied_policies", |row| {
                Ok(Some(Decision::Applied { version: row.get("version")?, detectors: row.get("detector_version")? }))
            }),
            ("id, project_id FROM assets WHERE redaction = 'rejected'", |row| {
                Ok(Some(Decision::Verdict { asset: row.get("id")?, verdict: Redaction::Rejected, rejected_with: None }))
            }),
        ];
        let shares = sql!("SELECT id FROM shares").all(&mut *tx, |row| row.get("id")).await?;
        let mut records = vec![record(None, Decision::Begun { shares })];
        for (rows, read) in kinds {
            let of_row = |row: &Row| Ok((row.optional::<ProjectId>("project_id")?, read(row)?));
            let found = sql!("SELECT {rows}").all(&mut *tx, of_row).await?;
            records.extend(found.into_iter().filter_map(|(project, decision)| Some(record(project, decision?))));
        }
        for project in sql!("SELECT project_id FROM retention").all(&mut *tx, |row| row.get("project_id")).await? {
            records
                .push(record(Some(project), Decision::Periods { retention: retention::load(&mut tx, project).await? }));
        }
        for record in &records {
            self.catalog.add_record(&mut tx, record).await?;
        }
        tx.commit().await
    }
}
