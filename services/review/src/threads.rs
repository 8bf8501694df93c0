use async_trait::async_trait;
use playhead_catalog::{Error, Refusal, ThreadExtras, ThreadFilter};
use playhead_contract::{
    Operation,
    operations::{
        DEFAULT_PAGE, Paged, ThreadsCreate, ThreadsGet, ThreadsList, ThreadsPublish,
        threads::{self, Thread},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::{Audited, Discussion, Json, limits::MIB};
use playhead_runtime::compute;

use crate::Review;

/// A page ends once it has passed this.
const PAGE_BYTES: usize = 4 * MIB;

#[async_trait]
impl Handler<ThreadsCreate> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Create) -> Result<Thread> {
        let project = self.projects.get(input.project_id, caller.projects()).await?;
        let content = input.content();
        let packet = input.packet()?;
        let draft = input.draft.unwrap_or_default();
        let origin = content.validate()?;
        let mut hasher = self.hashes.hasher("thread");
        hasher.add(project.id.as_bytes()).add(Json::of(&content).as_bytes());
        // Stored hashes of inputs without these fields must go on matching.
        if draft || packet.is_some() || input.subject_id.is_some() {
            hasher.add(Json::of(&(draft, &packet, &input.subject_id)).as_bytes());
        }
        let idempotency =
            self.hashes.idempotency(caller.key.id, ThreadsCreate::SPEC.name, &input.idempotency_key, hasher.digest());

        let engine = self.engine(project.id).await?;
        let sanitize =
            move || engine.sanitize_discussion(Discussion { content, remarks: packet.into_iter().collect() }, &[]);
        let mut discussion = compute(sanitize).await?.map_err(ApiError::internal)?;
        let packet = discussion.pop_remark();
        let extras =
            ThreadExtras { draft, packet, subject: input.subject_id.map(|id| self.hashes.subject(project.id, &id)) };
        let author = caller.actor();
        let thread =
            self.threads.create(&project, &origin, &discussion.into_content(), &author, &idempotency, &extras).await?;
        Ok(self.threads.view(thread.id, caller.projects()).await?.present())
    }
}

#[async_trait]
impl Handler<ThreadsGet> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Thread> {
        let view = self.threads.view(input.thread_id, caller.projects()).await?;
        caller.note_read::<ThreadsGet>(view.row.project_id, Audited::Thread, view.row.id).await?;
        Ok(view.present())
    }
}

#[async_trait]
impl Handler<ThreadsList> for Review {
    async fn handle(&self, caller: &Caller, input: threads::List) -> Result<Paged<Thread>> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let mut offset = input.offset.unwrap_or_default();
        let places = offset..offset + input.limit.unwrap_or(DEFAULT_PAGE);
        let subject = self.projects.subject_in(&projects, input.subject_id.as_deref()).await?;
        let filter = ThreadFilter { projects: projects.clone(), draft: input.draft, subject, ids: None };
        let (ids, total) = match input.text {
            Some(text) => self.threads_that_mention(&filter, &text, places).await?,
            None => self.threads.list(&filter, places).await?,
        };
        let (mut items, mut bytes) = (Vec::<Thread>::new(), 0);
        for id in ids {
            let thread = match self.threads.view(id, &projects).await {
                // It was erased a moment ago.
                Err(Error::Refused(Refusal::NotFound(_))) => continue,
                view => view?.present(),
            };
            (bytes, offset) = (bytes + Json::of(&thread).as_bytes().len(), offset + 1);
            items.push(thread);
            if bytes > PAGE_BYTES {
                break;
            }
        }
        caller.reserve(2 * bytes).await?;
        caller.note_projects_read::<ThreadsList>(items.iter().map(|thread| thread.project_id).collect()).await?;
        Ok(Paged { items, total, next_offset: (offset < total).then_some(offset) })
    }
}

#[async_trait]
impl Handler<ThreadsPublish> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Thread> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        // Else this would read any thread for a key that may only make them.
        if thread.author.id != caller.key.id {
            caller.authorize(&ThreadsGet::SPEC)?;
        }
        self.threads.publish(thread.id, &caller.actor()).await?;
        caller.note_read::<ThreadsPublish>(thread.project_id, Audited::Thread, thread.id).await?;
        Ok(self.threads.view(thread.id, caller.projects()).await?.present())
    }
}
