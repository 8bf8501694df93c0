//! Lets the transactions that wait for one connection share a commit, and so its sync and the pages that they all change.
//!
//! Each runs alone, as a savepoint. A group has those that were waiting when it began.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use tokio::{
    sync::{Mutex, OwnedMutexGuard, watch},
    time::{sleep, timeout},
};

use crate::{CONNECTION_WAIT, Error, Lease, Pool, Result};

/// After a group of so many, the next also takes those that come within this time.
const CROWD: usize = 4;
const GATHERING: Duration = Duration::from_millis(2);

type Outcome = Option<Result<(), Arc<Error>>>;

pub struct SharedCommits {
    pool: Pool,
    /// It is fair, so a group's commit queues behind its members.
    open: Arc<Mutex<Option<Group>>>,
    last_size: Arc<AtomicUsize>,
}

struct Group {
    lease: Lease,
    commit: Commit,
    size: usize,
}

/// One transaction of a group. Dropping it rolls back that one alone.
pub struct Member {
    group: OwnedMutexGuard<Option<Group>>,
    is_kept: bool,
}

/// That of a whole group.
#[derive(Clone)]
pub struct Commit(watch::Receiver<Outcome>);

impl SharedCommits {
    pub fn new(pool: Pool) -> Self {
        Self { pool, open: Arc::default(), last_size: Arc::default() }
    }

    /// Whether a transaction that began now would wait for another.
    pub fn is_busy(&self) -> bool {
        !self.open.try_lock().is_ok_and(|group| group.is_none())
    }

    /// A member sees what the earlier ones have written, so nothing that it learns holds before the [`Commit`].
    pub async fn join(&self) -> Result<Member> {
        let mut group = timeout(CONNECTION_WAIT, self.open.clone().lock_owned()).await.map_err(|_| Error::NoneFree)?;
        let Group { lease, size, .. } = match &mut *group {
            Some(group) => group,
            none => none.insert(self.begin().await?),
        };
        *size += 1;
        lease.here(|it| it.prepare_cached("SAVEPOINT member")?.raw_execute()).await?;
        Ok(Member { group, is_kept: false })
    }

    async fn begin(&self) -> Result<Group> {
        let mut lease = self.pool.lease().await?;
        lease.here_unless_locked(|it| it.prepare_cached("BEGIN IMMEDIATE")?.raw_execute()).await?;
        let ((outcome, commit), open, last_size) = (watch::channel(None), self.open.clone(), self.last_size.clone());
        // A task of its own, since any member may be cancelled.
        tokio::spawn(async move {
            if last_size.load(Ordering::Relaxed) >= CROWD {
                sleep(GATHERING).await;
            }
            let mut open = open.lock().await;
            let Some(Group { mut lease, size, .. }) = open.take() else { return };
            last_size.store(size, Ordering::Relaxed);
            outcome.send_replace(Some(lease.apart(|it| it.execute_batch("COMMIT")).await.map_err(Arc::new)));
        });
        Ok(Group { lease, commit: Commit(commit), size: 0 })
    }
}

impl Member {
    pub fn lease(&mut self) -> &mut Lease {
        &mut self.group().lease
    }

    pub fn commit_of_group(&mut self) -> Commit {
        self.group().commit.clone()
    }

    /// Returns once the whole group is durable.
    pub async fn commit(mut self) -> Result<()> {
        self.lease().here(|it| it.prepare_cached("RELEASE member")?.raw_execute()).await?;
        self.is_kept = true;
        let commit = self.commit_of_group();
        drop(self);
        commit.wait().await
    }

    fn group(&mut self) -> &mut Group {
        self.group.as_mut().expect("a group ends only between its members")
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if !self.is_kept {
            // After some errors SQLite has rolled back the whole group, which must then fail for all.
            self.lease().run_or_end("ROLLBACK TO member; RELEASE member");
        }
    }
}

impl Commit {
    pub async fn wait(mut self) -> Result<()> {
        let outcome = self.0.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone());
        outcome.ok_or(Error::Cancelled)?.map_err(Error::OfGroup)
    }
}
