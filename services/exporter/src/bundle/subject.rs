//! The answer to an access request: what a person's erasure would cover, a folder for each thread.

use playhead_catalog::{Erased, Target};
use playhead_contract::{
    Code, Operation,
    operations::{NotesList, SubjectsGet, ThreadsGet},
};
use playhead_gateway::{ApiError, Caller, PATIENCE, Present, Result};
use playhead_keys::KeyedHash;
use playhead_model::{Audited, ProjectId};
use serde_json::json;
use tokio::time::Instant;

use super::{Bundler, contents::Packed, scratch::Scratch};

impl Bundler {
    pub(super) async fn pack_subject(
        &self,
        caller: &Caller,
        project: ProjectId,
        subject: KeyedHash,
    ) -> Result<(Scratch, Packed)> {
        [ThreadsGet::SPEC, NotesList::SPEC].iter().try_for_each(|spec| caller.authorize(spec))?;
        let (target, act, deadline) =
            (Target::Subject(subject), caller.act::<SubjectsGet>(), Instant::now() + PATIENCE);
        let threads = self.erasures.plan(project, &target, &act).await?.tombstone.erased.threads;
        let uncut = self.cut_sessions(&threads, deadline).await?;
        let plan = self.erasures.plan(project, &target, &act).await?;
        let theirs = &plan.tombstone.erased;
        if theirs.is_empty() {
            return Err(ApiError::new(
                Code::NotFound,
                "the project has nothing of this subject; check the id's spelling",
            ));
        }
        let mut packing = self.begin(include_bytes!("subject-readme.md"))?;
        packing.warnings.extend(uncut);
        let Erased { recordings, threads, cleared_threads, assets, archives, packets } = theirs;
        let mut unread = recordings.len() + assets.len() + archives.len() + packets.len();
        for id in threads.iter().chain(cleared_threads) {
            let mut contents = self.contents_of(caller, *id, deadline).await?;
            // A shared thread also holds another person's evidence.
            contents.recordings.retain(|it| recordings.binary_search(&it.id).is_ok());
            contents.view.assets.retain(|it| assets.binary_search(&it.id).is_ok());
            contents.archives.retain(|it| archives.binary_search(&it.id).is_ok());
            contents.view.packet.take_if(|it| packets.binary_search(&it.id).is_err());
            let read = contents.recordings.len() + contents.view.assets.len() + contents.archives.len();
            unread = unread.saturating_sub(read + usize::from(contents.view.packet.is_some()));

            packing.out.folder = format!("threads/{id}/");
            self.pack_thread(caller, &mut packing, contents).await?;
            let notes = self.threads.notes(*id).await?.present();
            packing.out.json("notes.json", &notes)?;
            packing.packed.push((Audited::Thread, id.to_string()));
        }
        packing
            .warnings
            .extend((unread > 0).then(|| format!("Evidence that is past its period, and not here: {unread}.")));
        self.finish(packing, json!({"projectId": project, "subject": plan.tombstone.target, "covers": theirs})).await
    }
}
