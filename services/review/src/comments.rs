//! Replies, which a thread's readers see, and notes, which only reviewers do.

use async_trait::async_trait;
use playhead_catalog::{Remark, RemarkKind, ThreadRow, ThreadWrite};
use playhead_contract::operations::{
    Items, NotesCreate, NotesList, ThreadsReply,
    threads::{self, Comment, Thread},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::{Audited, Json, Projects, Text};
use playhead_redact::mentions_in;
use playhead_runtime::compute;

use crate::Review;

#[async_trait]
impl Handler<ThreadsReply> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Reply) -> Result<Thread> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        let digest = self.hashes.hasher("reply").add(Json::of(&input).as_bytes()).digest();
        let write = caller.adding::<ThreadsReply>(input.addition(), &thread, digest);
        self.comment(thread, &write, RemarkKind::Reply, &input.body).await?;
        Ok(self.threads.view(input.thread_id, caller.projects()).await?.present())
    }
}

#[async_trait]
impl Handler<NotesCreate> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Note) -> Result<Comment> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        let digest = self.hashes.hasher("note").add(Json::of(&input).as_bytes()).digest();
        let write = caller.adding::<NotesCreate>(input.addition(), &thread, digest);
        Ok(self.comment(thread, &write, RemarkKind::Note, &input.body).await?.present())
    }
}

#[async_trait]
impl Handler<NotesList> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Items<Comment>> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        caller.note_read::<NotesList>(thread.project_id, Audited::Thread, thread.id).await?;
        Ok(Items { items: self.threads.notes(thread.id).await?.present() })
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
        let recorded = self.threads.among_recorded(thread.id, mentions_in(&body.to_str()), |it| &it.pair).await?;
        loop {
            let old = self.threads.text_of(thread).await?;
            let sanitizer = engine.clone();
            let recorded = recorded.clone();
            let mut extended = old.discussion.clone();
            extended.remarks.push(Json::of(body));
            let sanitize = move || sanitizer.sanitize_discussion(extended, &recorded);
            let mut new = compute(sanitize).await?.map_err(ApiError::internal)?;
            let body = new.pop_remark().ok_or_else(|| ApiError::internal("the engine lost a remark"))?;
            if *new == old.discussion
                || self.threads.is_held(write.thread).await?
                || self.threads.replace_thread_text(&old, &new, None).await?
            {
                return Ok(self.threads.add_comment(write, kind, &body).await?);
            }
            thread = self.threads.get(write.thread, &Projects::All).await?;
        }
    }
}
