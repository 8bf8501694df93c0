//! The builds of a project's site: their assets and their source maps, each of which is a shared file.

pub(crate) mod wanted;

use std::collections::BTreeMap;

use playhead_keys::KeyedHash;
use playhead_model::{Action, AttemptId, Audited, ProjectId, ReleaseId, Timestamp, named_enum};
pub use wanted::WantedMaps;

use crate::{
    Act, Catalog, Refusal, Result, User,
    db::{Row, in_ids, sql},
};

const FILES_PER_RELEASE: usize = 20_000;

#[derive(Clone)]
pub struct ReleaseCatalog {
    pub(crate) catalog: Catalog,
}

named_enum! {
    pub enum ReleaseFileKind {
        Stylesheet = "stylesheet",
        /// A font or an image.
        DataUrl = "data_url",
        SourceMap = "source_map",
    }
}

/// By what a release's file is found. Addresses count without their query and their fragment.
#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    Asset {
        url: &'a str,
    },
    /// Only within its release, since another build may have another script at that address.
    Script {
        release: &'a str,
        url: &'a str,
    },
    DebugId(&'a str),
}

/// The releases in which a file is looked for. Where several have it, the one that got it last counts.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    All {
        preferred: Option<&'a str>,
    },
    /// Of the others, only what they had by then.
    Earlier {
        preferred: Option<&'a str>,
        until: Timestamp,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReleaseFile {
    pub kind: ReleaseFileKind,
    pub hash: KeyedHash,
    /// Of the source files that a map holds.
    pub sources_hash: Option<KeyedHash>,
}

/// One file on its way into a release.
#[derive(Clone, Copy)]
pub struct ReleaseUpload {
    project: ProjectId,
    release: ReleaseId,
    id: AttemptId,
}

#[derive(Debug, PartialEq)]
pub struct ReleaseRow {
    pub name: String,
    pub assets: usize,
    pub source_maps: usize,
    pub created_at: Timestamp,
}

impl ReleaseUpload {
    pub fn user(self) -> User {
        User::Release { project: self.project, release: self.release, upload: self.id }
    }
}

impl ReleaseCatalog {
    pub fn lookup(&self, project: ProjectId, lookup: Lookup<'_>) -> KeyedHash {
        let plain = |url: &str| url.split(['?', '#']).next().unwrap_or_default().to_owned();
        let mut hasher = self.catalog.hashes.hasher("release file");
        hasher.add(project.as_bytes());
        match lookup {
            Lookup::Asset { url } => hasher.add("asset").add(plain(url)),
            Lookup::Script { release, url } => hasher.add("script").add(release).add(plain(url)),
            Lookup::DebugId(id) => hasher.add("debug id").add(id.replace('-', "").to_ascii_lowercase()),
        }
        .digest()
    }

    /// Makes the release if it is new.
    pub async fn begin_upload(&self, project: ProjectId, name: &str) -> Result<ReleaseUpload> {
        let (release, lock) = (self.id_of(project, name), self.catalog.db.lock("SHARE"));
        let insert = sql!(
            "INSERT INTO releases (id, project_id, name, created_at)
             SELECT $1, id, $3, $4 FROM projects WHERE id = $2 AND erased = 0 {lock} ON CONFLICT DO NOTHING",
            release,
            project,
            name,
            self.catalog.clock.now()
        );
        insert.execute(self.catalog.db.writer()).await?;
        let count = sql!("SELECT count(*) AS n FROM release_files WHERE release_id = $1", release);
        if count.count(self.catalog.db.reader()).await? >= FILES_PER_RELEASE {
            return Err(Refusal::Conflict("the release has 20,000 files, and takes no more").into());
        }
        Ok(ReleaseUpload { project, release, id: AttemptId::generate() })
    }

    /// Call it once the upload's shared files are stored. It replaces what the release had under these lookups.
    pub async fn commit_upload(&self, upload: ReleaseUpload, lookups: &[KeyedHash], file: &ReleaseFile) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, upload.project).await?;
        for lookup in lookups {
            let earlier = sql!(
                "SELECT upload_id FROM release_files WHERE release_id = $1 AND lookup = $2",
                upload.release,
                lookup
            );
            let earlier: Option<AttemptId> = earlier.optional(&mut *tx, |row| row.get("upload_id")).await?;
            sql!("UPDATE release_files SET is_due = 0 WHERE lookup = $1 AND is_due = 1", lookup)
                .execute(&mut *tx)
                .await?;
            let upsert = sql!(
                "INSERT INTO release_files (release_id, lookup, project_id, kind, upload_id, hash, sources_hash, uploaded_at, is_due)
                 SELECT id, $2, project_id, $3, $4, $5, $6, $7, $8 FROM releases WHERE id = $1
                    AND EXISTS (SELECT 1 FROM shared_file_uses WHERE user_id = $1 AND part_id = $4)
                 ON CONFLICT (release_id, lookup)
                 DO UPDATE SET kind = $3, upload_id = $4, hash = $5, sources_hash = $6, uploaded_at = $7, is_due = $8",
                upload.release,
                lookup,
                file.kind,
                upload.id,
                file.hash,
                file.sources_hash,
                self.catalog.clock.now(),
                u32::from(file.kind == ReleaseFileKind::SourceMap)
            );
            if upsert.execute(&mut *tx).await? == 0 {
                return Err(Refusal::NotFound("release").into());
            }
            let replaced = sql!(
                "DELETE FROM shared_file_uses WHERE user_id = $1 AND part_id = $2
                    AND NOT EXISTS (SELECT 1 FROM release_files WHERE release_id = $1 AND upload_id = $2) RETURNING hash",
                upload.release,
                earlier
            );
            self.catalog.end_uses(&mut tx, replaced, None).await?;
        }
        tx.commit().await
    }

    pub async fn find(
        &self,
        project: ProjectId,
        among: Among<'_>,
        lookups: impl IntoIterator<Item = KeyedHash>,
    ) -> Result<BTreeMap<KeyedHash, ReleaseFile>> {
        let named = in_ids("lookup", lookups);
        let (release, until) = match among {
            Among::All { preferred } => (preferred, Timestamp(i64::MAX)),
            Among::Earlier { preferred, until } => (preferred, until),
        };
        // The best comes last, and so stays in the map.
        let query = sql!(
            "SELECT * FROM release_files WHERE {named} AND (release_id = $1 OR uploaded_at <= $2)
             ORDER BY CASE WHEN release_id = $1 THEN 1 ELSE 0 END, is_due, uploaded_at, upload_id",
            release.map(|name| self.id_of(project, name)),
            until
        );
        let mut found = BTreeMap::new();
        let take = |row: &Row| {
            let (kind, hash, sources_hash) = (row.get("kind")?, row.get("hash")?, row.optional("sources_hash")?);
            found.insert(row.get("lookup")?, ReleaseFile { kind, hash, sources_hash });
            Ok(true)
        };
        query.uncached().each(self.catalog.db.reader(), take).await?;
        Ok(found)
    }

    /// Newest first.
    pub async fn list(&self, project: ProjectId, offset: usize, limit: usize) -> Result<Vec<ReleaseRow>> {
        let count = "SELECT count(DISTINCT upload_id) FROM release_files WHERE release_id = releases.id AND kind";
        let query = sql!(
            "SELECT name, created_at, ({count} <> 'source_map') AS assets, ({count} = 'source_map') AS source_maps
             FROM releases WHERE project_id = $1 ORDER BY created_at DESC, id LIMIT $2 OFFSET $3",
            project,
            limit,
            offset
        );
        let read = |row: &Row| {
            let (assets, source_maps) = (row.get("assets")?, row.get("source_maps")?);
            Ok(ReleaseRow { name: row.get("name")?, assets, source_maps, created_at: row.get("created_at")? })
        };
        query.all(self.catalog.db.reader(), read).await
    }

    /// Its files go too, but for those that another release or a recording uses.
    pub async fn delete(&self, project: ProjectId, name: &str, act: &Act) -> Result<()> {
        let release = self.id_of(project, name);
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        if sql!("DELETE FROM releases WHERE id = $1", release).execute(&mut *tx).await? == 0 {
            return Err(Refusal::NotFound("release").into());
        }
        sql!("DELETE FROM release_files WHERE release_id = $1", release).execute(&mut *tx).await?;
        let uses = sql!("DELETE FROM shared_file_uses WHERE user_id = $1 RETURNING hash", release);
        self.catalog.end_uses(&mut tx, uses, None).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, project, (Audited::Project, project.to_string()))
            .await?;
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(())
    }

    fn id_of(&self, project: ProjectId, name: &str) -> ReleaseId {
        ReleaseId::derived_from(
            self.catalog.hashes.hasher("release").add(project.as_bytes()).add(name).digest().first_bytes(),
        )
    }
}
