//! Who did what to which evidence. A row holds ids and the name of who acted, never content.

use std::{
    collections::HashSet,
    sync::{Mutex, MutexGuard, PoisonError},
};

use playhead_keys::KeyedHash;
use playhead_model::{Action, Actor, Audited, KeyId, ProjectId, Projects, Timestamp};

use crate::{
    Catalog, Result,
    db::{Connection, Row, in_projects, sql},
    erasure::Kind,
};

#[derive(Clone)]
pub struct AuditCatalog {
    pub(crate) catalog: Catalog,
}

const MINUTE_MS: i64 = 60_000;
const READS_REMEMBERED: usize = 50_000;

/// Who acts, and through which operation. The sweeper has no actor.
#[derive(Clone, Debug)]
pub struct Act {
    pub actor: Option<Actor>,
    pub operation: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AuditEntry {
    pub id: i64,
    pub at: Timestamp,
    /// Null for what concerns every project.
    pub project_id: Option<ProjectId>,
    pub action: Action,
    pub operation: String,
    /// Null for the sweeper.
    pub actor_id: Option<KeyId>,
    pub actor_name: String,
    pub target_kind: Audited,
    /// For a subject, its keyed hash; for a policy, its version.
    pub target_id: String,
}

#[derive(Default)]
pub struct AuditFilter {
    pub action: Option<Action>,
    pub actor_id: Option<KeyId>,
    pub target_id: Option<String>,
    /// What was done to this person and to their evidence.
    pub subject: Option<KeyedHash>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    /// The id of the last entry of the page before.
    pub after: Option<i64>,
}

/// The reads that are on record for the current minute.
#[derive(Default)]
pub(crate) struct RecentReads(Mutex<(i64, HashSet<Read>)>);

type Read = (Option<KeyId>, &'static str, String);

impl RecentReads {
    fn at(&self, now: Timestamp) -> MutexGuard<'_, (i64, HashSet<Read>)> {
        let mut reads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if reads.0 != now.0 / MINUTE_MS || reads.1.len() >= READS_REMEMBERED {
            *reads = (now.0 / MINUTE_MS, HashSet::new());
        }
        reads
    }
}

impl Act {
    /// For what is done at a server's start, by whoever runs it.
    pub fn of_operator(operation: &'static str) -> Self {
        Self { actor: Some(Self::operator()), operation }
    }

    fn operator() -> Actor {
        Actor { id: KeyId::from_bytes([0; 16]), name: "operator".into() }
    }

    pub(crate) fn author(&self) -> Actor {
        self.actor.clone().unwrap_or_else(Self::operator)
    }

    pub(crate) fn actor_columns(&self) -> (Option<KeyId>, &str) {
        (self.actor.as_ref().map(|actor| actor.id), self.actor.as_ref().map_or("sweeper", |actor| &actor.name))
    }
}

impl AuditCatalog {
    /// Durable when it returns. A read stands once a minute for each key, operation and target, so paging costs one
    /// write.
    pub async fn record(&self, act: &Act, action: Action, project: ProjectId, target: (Audited, String)) -> Result<()> {
        let now = self.catalog.clock.now();
        let read = (act.actor_columns().0, act.operation, target.1.clone());
        if action == Action::Read && self.catalog.recent_reads.at(now).1.contains(&read) {
            return Ok(());
        }
        self.catalog.audit_in(&mut self.catalog.db.writer().acquire().await?, act, action, project, target).await?;
        if action == Action::Read {
            self.catalog.recent_reads.at(now).1.insert(read);
        }
        Ok(())
    }

    /// In one transaction.
    pub async fn record_all(
        &self,
        act: &Act,
        action: Action,
        project: ProjectId,
        targets: Vec<(Audited, String)>,
    ) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        for target in targets {
            self.catalog.audit_in(&mut tx, act, action, project, target).await?;
        }
        tx.commit().await
    }

    /// Newest first. What concerns every project is shown to a `reader` of all projects.
    pub async fn entries(
        &self,
        (reader, projects): (&Projects, &Projects),
        filter: &AuditFilter,
        limit: usize,
    ) -> Result<Vec<AuditEntry>> {
        let mut permitted = in_projects("project_id", projects);
        if *reader == Projects::All {
            permitted = format!("({permitted} OR project_id = '')");
        }
        let of_subject = if filter.subject.is_some() { of_subject() } else { "$8 IS NULL".into() };
        let of_target = if filter.target_id.is_some() { "target_id = $1" } else { "$1 IS NULL" };
        let query = sql!(
            "SELECT * FROM audit WHERE {permitted} AND {of_target} AND {of_subject} AND action = coalesce($2, action)
                AND ($3 IS NULL OR actor_id = $3) AND created_at BETWEEN $4 AND $5
                    AND id < $6 ORDER BY id DESC LIMIT $7",
            filter.target_id,
            filter.action,
            filter.actor_id,
            filter.from.unwrap_or(Timestamp(0)),
            filter.to.unwrap_or(Timestamp(i64::MAX)),
            filter.after.unwrap_or(i64::MAX),
            limit,
            filter.subject,
        );
        let read = |row: &Row| {
            Ok(AuditEntry {
                id: row.get("id")?,
                at: row.get("created_at")?,
                project_id: row.get::<String>("project_id")?.parse().ok(),
                action: row.get("action")?,
                operation: row.get("operation")?,
                actor_id: row.optional("actor_id")?,
                actor_name: row.get("actor_name")?,
                target_kind: row.get("target_kind")?,
                target_id: row.get("target_id")?,
            })
        };
        query.all(self.catalog.db.reader(), read).await
    }
}

impl Catalog {
    pub(crate) async fn audit_in(
        &self,
        connection: &mut Connection,
        act: &Act,
        action: Action,
        project: impl Into<Option<ProjectId>>,
        (kind, id): (Audited, String),
    ) -> Result<()> {
        let (actor_id, actor_name) = act.actor_columns();
        let insert = sql!(
            "INSERT INTO audit (project_id, action, operation, actor_id, actor_name, target_kind, target_id, created_at)
             VALUES (coalesce($1, ''), $2, $3, $4, $5, $6, $7, $8)",
            project.into(), action, act.operation, actor_id, actor_name, kind, id, self.clock.now()
        );
        insert.execute(connection).await.map(drop)
    }
}

/// For the subject `$8`: the person, their threads, their evidence there, and what has been erased of those.
fn of_subject() -> String {
    let evidence = Kind::EVIDENCE.map(|kind| {
        format!("SELECT id FROM {} WHERE thread_id IN (SELECT id FROM theirs) AND {}", kind.table(), kind.is_of("($8)"))
    });
    format!(
        "target_id IN (WITH theirs AS (SELECT thread_id AS id FROM thread_subjects WHERE subject_hash = $8),
            gone AS (SELECT t.id, t.kind FROM erasures e JOIN tombstones t ON t.erasure_id = e.id WHERE e.target = $8)
         SELECT $8 UNION SELECT id FROM theirs UNION SELECT id FROM gone UNION {}
         UNION SELECT id FROM tombstones
            WHERE thread_id IN (SELECT id FROM theirs UNION SELECT id FROM gone WHERE kind = 'thread'))",
        evidence.join(" UNION ")
    )
}
