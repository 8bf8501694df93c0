//! The kinds of decision, and what each does to the catalog. Doing one twice changes nothing.

use std::collections::HashSet;

use playhead_model::{
    Actor, AssetId, HoldId, Json, ProjectId, RemarkId, ShareId, ThreadId, Timestamp, WebhookId, media::Redaction,
};
use serde::{Deserialize, Serialize};

use crate::{
    AccessKey, Catalog, Hold, Result, Retention,
    access::sign_ins,
    db::{Connection, sql},
    governance::retention,
    media::verdicts,
    threads::points,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Decision {
    /// From here on, the store has every decision. An earlier revocation left no trace, so this names the links that worked.
    Begun {
        shares: Vec<ShareId>,
    },
    /// A restore that may lack decisions, or its confirmation.
    Restored {
        is_confirmed: bool,
    },
    Held {
        hold: Hold,
    },
    Released {
        id: HoldId,
    },
    /// With the whole key, since a server's start would add one again that the restored catalog does not know.
    KeyRevoked {
        key: AccessKey,
        hash: String,
    },
    SignedOut {
        hash: String,
    },
    ShareRevoked {
        id: ShareId,
    },
    WebhookRemoved {
        id: WebhookId,
    },
    PointRemoved {
        thread: ThreadId,
        point: RemarkId,
    },
    Periods {
        retention: Retention,
    },
    Policy {
        version: u32,
        source: String,
        author: Actor,
        created_at: Timestamp,
    },
    Applied {
        version: u32,
        detectors: u32,
    },
    /// A rejection, or the approval that undoes one.
    Verdict {
        asset: AssetId,
        verdict: Redaction,
        rejected_with: Option<AssetId>,
    },
}

impl Decision {
    /// Within its project.
    pub(super) fn matter(&self) -> String {
        match self {
            Self::Begun { .. } => "begun".into(),
            Self::Restored { .. } => "restored".into(),
            Self::Held { hold: Hold { id, .. } } | Self::Released { id } => format!("hold {id}"),
            Self::KeyRevoked { key, .. } => format!("key {}", key.id),
            Self::ShareRevoked { id } => format!("share {id}"),
            Self::WebhookRemoved { id } => format!("webhook {id}"),
            Self::SignedOut { hash } => format!("session {hash}"),
            Self::PointRemoved { thread, point } => format!("point {thread} {point}"),
            Self::Periods { .. } => "periods".into(),
            Self::Policy { version, .. } => format!("policy {version}"),
            Self::Applied { .. } => "applied".into(),
            Self::Verdict { asset, .. } => format!("asset {asset}"),
        }
    }
}

impl Catalog {
    pub(crate) async fn enact(
        &self,
        tx: &mut Connection,
        project: Option<ProjectId>,
        decision: &Decision,
    ) -> Result<()> {
        let statement = match (decision, project) {
            (Decision::Periods { retention }, Some(project)) => return retention::store(tx, project, *retention).await,
            (Decision::Applied { version, detectors }, Some(project)) => {
                return self.note_applied(tx, project, *version, *detectors).await;
            }
            (Decision::Begun { shares }, _) => {
                let known: Vec<ShareId> = sql!("SELECT id FROM shares").all(&mut *tx, |row| row.get("id")).await?;
                let working: HashSet<_> = shares.iter().collect();
                for id in known.into_iter().filter(|id| !working.contains(id)) {
                    sql!("DELETE FROM shares WHERE id = $1", id).execute(&mut *tx).await?;
                }
                sql!("DELETE FROM sessions")
            }
            (Decision::Restored { is_confirmed: true }, _) => sql!("DELETE FROM settings WHERE name = 'unconfirmed'"),
            (Decision::Restored { is_confirmed: false }, _) => {
                sql!("INSERT INTO settings (name, value) VALUES ('unconfirmed', '') ON CONFLICT DO NOTHING")
            }
            (Decision::Periods { .. } | Decision::Applied { .. }, _) => return Ok(()),
            (Decision::Held { hold }, _) => sql!(
                "INSERT INTO holds (id, project_id, scope, target, reason, author, created_at)
                 VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
                hold.id,
                hold.project_id,
                hold.scope,
                hold.target,
                Json::of(&hold.reason),
                Json::of(&hold.author),
                hold.created_at
            ),
            (Decision::Released { id }, _) => sql!("DELETE FROM holds WHERE id = $1", id),
            (Decision::KeyRevoked { key, hash }, _) => sql!(
                "INSERT INTO access_keys (id, hash, name, granted, projects, created_at, expires_at, revoked_at)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (hash) DO UPDATE SET revoked_at = $8",
                key.id,
                hash,
                key.name,
                Json::of(&key.grant),
                Json::of(&key.projects),
                key.created_at,
                key.expires_at,
                key.revoked_at
            ),
            (Decision::SignedOut { hash }, _) => return sign_ins::end(tx, hash).await.map(drop),
            (Decision::PointRemoved { thread, point }, _) => {
                return points::remove(tx, *thread, |it| it.id == Some(*point)).await;
            }
            (Decision::ShareRevoked { id }, _) => sql!("DELETE FROM shares WHERE id = $1", id),
            (Decision::WebhookRemoved { id }, _) => sql!("DELETE FROM webhooks WHERE id = $1", id),
            (Decision::Policy { version, source, author, created_at }, _) => sql!(
                "INSERT INTO policies (project_id, version, source, author, created_at) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING",
                project,
                *version,
                source,
                Json::of(author),
                created_at
            ),
            (Decision::Verdict { asset, verdict, rejected_with }, _) => {
                let set = verdicts::giving(*verdict);
                sql!("UPDATE assets SET {set}, rejected_with = $2 WHERE id = $1", asset, *rejected_with)
            }
        };
        statement.execute(tx).await.map(drop)
    }
}
