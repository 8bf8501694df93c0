use std::time::Duration;

use async_trait::async_trait;
use playhead_api::{
    Caller, Handler, Result,
    operations::{Items, SharesCreate, SharesList, SharesRevoke, shares, threads},
};
use playhead_catalog::{AccessKey, Share};
use playhead_model::ShareId;

use crate::Review;

#[async_trait]
impl Handler<SharesCreate> for Review {
    async fn handle(&self, caller: &Caller, input: shares::Create) -> Result<shares::Created> {
        shares::READS.iter().try_for_each(|spec| caller.authorize(spec))?;
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        let created_at = self.catalog.clock().now();
        let wanted =
            created_at.after(Duration::from_secs(input.expires_in_seconds.unwrap_or(shares::USUAL_SECONDS).into()));
        let about = Share {
            id: ShareId::generate(),
            project_id: thread.project_id,
            thread_id: thread.id,
            author: caller.actor(),
            created_at,
            expires_at: caller.key.expires_at.map_or(wanted, |limit| limit.min(wanted)),
        };
        let token = AccessKey::generate_secret();
        self.catalog.add_share(&token, &about, &caller.act::<SharesCreate>()).await?;
        // A browser sends the fragment to nobody, so the token is in no proxy's log.
        Ok(shares::Created { about, url: format!("/share?thread={}#token={token}", thread.id), token })
    }
}

#[async_trait]
impl Handler<SharesList> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Items<Share>> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        Ok(Items { items: self.catalog.shares(thread.id).await? })
    }
}

#[async_trait]
impl Handler<SharesRevoke> for Review {
    async fn handle(&self, caller: &Caller, input: shares::Revoke) -> Result<Share> {
        let share = self.catalog.revoke_share(input.share_id, caller.projects(), &caller.act::<SharesRevoke>()).await?;
        self.ledger.copy_new().await?;
        Ok(share)
    }
}
