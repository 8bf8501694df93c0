//! Replies, which a thread's readers see, and notes, which only reviewers do.

use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Handler, Result,
    operations::{
        Items, NotesCreate, NotesList, ThreadsReply,
        threads::{self, Comment, Thread},
    },
};
use playhead_catalog::{Audited, Remark, RemarkKind, ThreadRow, ThreadWrite};
use playhead_model::{Json, Projects, Text};
use playhead_redact::mentions_in;
use playhead_runtime::compute;

use crate::Review;

#[async_trait]
impl Handler<ThreadsReply> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Reply) -> Result<Thread> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        let digest = self.catalog.hasher("reply").add(Json::of(&input).as_bytes()).digest();
        let write = input.addition().to::<ThreadsReply>(&thread, caller, digest);
        self.comment(thread, &write, RemarkKind::Reply, &input.body).await?;
        Ok(self.catalog.thread_view(input.thread_id, caller.projects()).await?.into())
    }
}

#[async_trait]
impl Handler<NotesCreate> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Note) -> Result<Comment> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        let digest = self.catalog.hasher("note").add(Json::of(&input).as_bytes()).digest();
        let write = input.addition().to::<NotesCreate>(&thread, caller, digest);
        Ok(self.comment(thread, &write, RemarkKind::Note, &input.body).await?.into())
    }
}

#[async_trait]
impl Handler<NotesList> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Items<Comment>> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        caller.note_read::<NotesList>(thread.project_id, Audited::Thread, thread.id).await?;
        Ok(Items { items: self.catalog.notes(thread.id).await?.into_iter().map(Into::into).collect() })
    }
}

impl Review {
    /// A secret that the comment shows is first removed from the thread's earlier text, unless that is held:
    /// else whoever may comment could blank any word of it.
    async fn comment(
        &self,
        mut thread: ThreadRow,
        write: &ThreadWrite,
        kind: RemarkKind,
        body: &Text,
    ) -> Result<Remark> {
        let engine = self.engine(thread.project_id).await?;
        let recorded = self.catalog.among_recorded(thread.id, mentions_in(&body.to_str()), |it| &it.pair).await?;
        loop {
            let old = self.catalog.text_of(thread).await?;
            let (sanitizer, recorded, mut new) = (engine.clone(), recorded.clone(), old.clone());
            new.remarks.push(Json::of(body));
            let sanitize = move || {
                sanitizer.sanitize_discussion(&mut new.thread.content, &mut new.remarks, &recorded).map(|()| new)
            };
            let mut new = compute(sanitize).await?.map_err(ApiError::internal)?;
            let body = new.remarks.remove(old.remarks.len());
            if new == old
                || self.catalog.is_thread_held(write.thread).await?
                || self.catalog.replace_thread_text(&old, &new, None).await?
            {
                return Ok(self.catalog.add_comment(write, kind, (&body, engine.policy_version())).await?);
            }
            thread = self.catalog.thread(write.thread, &Projects::All).await?;
        }
    }
}
