use async_trait::async_trait;
use playhead_catalog::{Error, Refusal};
use playhead_contract::operations::{
    ThreadsRemovePoint,
    threads::{RemovePoint, Thread},
};
use playhead_gateway::{Caller, Handler, Present, Result};

use crate::FileReview;

#[async_trait]
impl Handler<ThreadsRemovePoint> for FileReview {
    async fn handle(&self, caller: &Caller, input: RemovePoint) -> Result<Thread> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        // One that is gone already is no error, so a retry is harmless.
        if let Some(point) = thread.content.points().into_iter().find(|point| point.id == Some(input.point_id)) {
            // A point came with a version of an image, or else with its thread.
            let author = match point.asset_id {
                Some(id) => match self.media.asset(id, caller.projects()).await {
                    Err(Error::Refused(Refusal::NotFound(_))) => None,
                    image => Some(image?).filter(|image| image.thread_id == thread.id).and_then(|it| it.details.author),
                },
                None => Some(thread.author.clone()),
            };
            caller.check_may_remove([author.as_ref()])?;
            self.threads.remove_point(&thread, input.point_id, &caller.act::<ThreadsRemovePoint>()).await?;
        }
        self.ledger.copy_new().await?;
        Ok(self.threads.view(thread.id, caller.projects()).await?.present())
    }
}
