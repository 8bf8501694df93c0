//! A thread with all that its readers see on it, at one moment.

use playhead_model::{Projects, ThreadId};

use crate::{
    AssetRow, Refusal, Remark, RemarkKind, Result, ThreadCatalog, ThreadRow,
    db::{Row, sql},
    erasure::Kind,
    media::assets,
    recordings::SHOWN_STATE,
};

/// Holds no private note.
#[derive(Clone, Debug)]
pub struct ThreadView {
    pub row: ThreadRow,
    /// Oldest first, as are the assets.
    pub replies: Vec<Remark>,
    pub packet: Option<Remark>,
    /// Earlier versions too.
    pub assets: Vec<AssetRow>,
    pub recordings: usize,
    pub awaited: Awaited,
    /// Whether anything on it has named a subject, whose erasure then reaches it.
    pub has_subject: bool,
}

/// How much of a thread's evidence cannot be read yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Awaited {
    pub recordings: usize,
    pub diagnostics: usize,
    /// Those that wait for a reviewer or for the sanitizer.
    pub media: usize,
}

impl ThreadCatalog {
    pub async fn view(&self, id: ThreadId, among: &Projects) -> Result<ThreadView> {
        let now = self.catalog.clock.now();
        let [recording, asset, archive, packet] = Kind::EXPIRING.map(|kind| kind.is_current("$2"));
        let query = sql!(
            "SELECT *, (SELECT count(*) FROM recordings WHERE thread_id = $1 AND {recording}) AS recordings,
                (SELECT count(*) FROM recordings WHERE thread_id = $1 
                    AND {SHOWN_STATE} IN ('pending', 'sanitized')) AS unindexed,
                (SELECT count(*) FROM archives WHERE thread_id = $1 AND status IN ('pending', 'sanitizing')
                    AND {archive}) AS unsanitized,
                (SELECT count(*) FROM assets WHERE thread_id = $1) AS assets,
                (SELECT count(*) FROM thread_subjects WHERE thread_id = $1) AS subjects
             FROM threads WHERE id = $1",
            id,
            now
        );
        let read = |row: &Row| {
            let awaited = Awaited { recordings: row.get("unindexed")?, diagnostics: row.get("unsanitized")?, media: 0 };
            let (recordings, has_assets) = (row.get("recordings")?, row.get::<usize>("assets")? > 0);
            Ok((
                ThreadView {
                    row: ThreadRow::read(row)?,
                    replies: Vec::new(),
                    packet: None,
                    assets: Vec::new(),
                    recordings,
                    awaited,
                    has_subject: row.get::<usize>("subjects")? > 0,
                },
                has_assets,
            ))
        };
        let mut tx = self.catalog.db.read().await?;
        let found = query.optional(&mut *tx, read).await?.filter(|(view, _)| among.contains(view.row.project_id));
        let (mut view, has_assets) = found.ok_or(Refusal::NotFound("thread"))?;
        if view.row.text_version > 0 {
            let query = sql!(
                "SELECT * FROM remarks WHERE thread_id = $1 AND kind IN ('reply', 'packet')
                 AND {packet} ORDER BY place",
                id,
                now
            );
            view.replies = query.all(&mut *tx, Remark::read).await?;
            view.packet = view.replies.extract_if(.., |it| it.kind == RemarkKind::Packet).last();
        }
        if has_assets {
            let select = assets::SELECT;
            let query = sql!("{select} WHERE assets.thread_id = $1 AND {asset} ORDER BY assets.place", id, now);
            view.assets = query.all(&mut *tx, AssetRow::read).await?;
            view.awaited.media = view.assets.iter().filter(|asset| asset.is_awaited()).count();
        }
        Ok(view)
    }

    /// How many of a thread's images and videos, and how much of its other evidence, have expired, swept or not.
    pub async fn expired_on(&self, thread: ThreadId) -> Result<(usize, usize)> {
        let unswept = |kind: Kind| {
            format!("SELECT '{kind}' FROM {} WHERE thread_id = $1 AND NOT {}", kind.table(), kind.is_current("$2"))
        };
        let unswept = Kind::EXPIRING.map(unswept).join(" UNION ALL ");
        let query = sql!(
            "SELECT count(CASE WHEN kind = 'asset' THEN 1 END) AS media, count(CASE WHEN kind <> 'asset' THEN 1 END) AS other
             FROM (SELECT kind FROM tombstones JOIN erasures ON erasures.id = erasure_id
                   WHERE thread_id = $1 AND scope = 'expiry' UNION ALL {unswept}) AS expired",
            thread, self.catalog.clock.now()
        );
        query.one(self.catalog.db.reader(), |row| Ok((row.get("media")?, row.get("other")?))).await
    }
}
