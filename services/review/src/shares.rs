use std::time::Duration;

use async_trait::async_trait;
use playhead_contract::operations::{
    Items, SharesCreate, SharesList, SharesRevoke,
    shares::{self, Share},
    threads,
};
use playhead_gateway::{Caller, Handler, Present, Result};
use playhead_model::ShareId;

use crate::Review;

#[async_trait]
impl Handler<SharesCreate> for Review {
    async fn handle(&self, caller: &Caller, input: shares::Create) -> Result<shares::Created> {
        shares::READS.iter().try_for_each(|spec| caller.authorize(spec))?;
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        let created_at = self.clock.now();
        let wanted =
            created_at.after(Duration::from_secs(input.expires_in_seconds.unwrap_or(shares::USUAL_SECONDS).into()));
        let about = playhead_catalog::Share {
            id: ShareId::generate(),
            project_id: thread.project_id,
            thread_id: thread.id,
            author: caller.actor(),
            created_at,
            expires_at: caller.key.expires_at.map_or(wanted, |limit| limit.min(wanted)),
        };
        let token = playhead_keys::generate_secret();
        self.access.add_share(&token, &about, &caller.act::<SharesCreate>()).await?;
        // A browser sends the fragment to nobody, so the token is in no proxy's log.
        Ok(shares::Created { about: about.present(), url: format!("/share?thread={}#token={token}", thread.id), token })
    }
}

#[async_trait]
impl Handler<SharesList> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Items<Share>> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        Ok(Items { items: self.access.shares(thread.id).await?.present() })
    }
}

#[async_trait]
impl Handler<SharesRevoke> for Review {
    async fn handle(&self, caller: &Caller, input: shares::Revoke) -> Result<Share> {
        let share = self.access.revoke_share(input.share_id, caller.projects(), &caller.act::<SharesRevoke>()).await?;
        self.ledger.copy_new().await?;
        Ok(share.present())
    }
}
