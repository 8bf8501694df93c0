use std::{sync::mpsc::sync_channel, thread, time::Duration};

use rusqlite::Connection;
use tempfile::TempDir;

use crate::*;

const LONG_COUNT: &str =
    "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 2000000) SELECT count(*) FROM up";

async fn pool(folder: &TempDir) -> Pool {
    let setup = "PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS marks (n)".into();
    let path = folder.path().join("odd ?#%41 é");
    Pool::open(Options { path, connections: 1, setup, lock_wait: Duration::from_secs(30) }).await.unwrap()
}

fn number(connection: &Connection, query: &str) -> rusqlite::Result<i64> {
    connection.query_row(query, [], |row| row.get(0))
}

async fn marks(pool: &Pool) -> i64 {
    pool.lease().await.unwrap().apart(|it| number(it, "SELECT count(*) FROM marks")).await.unwrap()
}

#[tokio::test]
async fn a_long_read_moves_to_another_thread_and_its_transaction_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    let mut lease = pool.lease().await.unwrap();
    let on_thread = |query| move |it: &Connection| Ok((number(it, query)?, thread::current().id()));
    assert_eq!(lease.read(on_thread("SELECT 7")).await.unwrap(), (7, thread::current().id()));

    lease.here(|it| it.execute_batch("BEGIN IMMEDIATE; INSERT INTO marks VALUES (1)")).await.unwrap();
    let (count, ran_on) = lease.read(on_thread(LONG_COUNT)).await.unwrap();
    assert_eq!(count, 2_000_000);
    assert_ne!(ran_on, thread::current().id());
    lease.apart(|it| it.execute_batch("COMMIT")).await.unwrap();
    drop(lease);
    assert_eq!(marks(&pool).await, 1);
}

#[tokio::test]
async fn a_lock_is_waited_for_on_another_thread() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (pool(&folder).await, pool(&folder).await);
    let (mut waiter, mut holder) = (ours.lease().await.unwrap(), theirs.lease().await.unwrap());
    let begin = |it: &Connection| it.execute_batch("BEGIN IMMEDIATE");
    holder.here(begin).await.unwrap();
    // This thread is the one that lets go.
    let release = async {
        tokio::time::sleep(Duration::from_millis(50)).await;
        drop(holder);
    };
    tokio::join!(waiter.here_unless_locked(begin), release).0.unwrap();
}

/// A kept statement counts its steps over all its runs, so among these are some after which SQLite would look at the time.
#[tokio::test]
async fn a_statement_whose_thread_was_held_up_has_its_effect_once() {
    const RUNS: i64 = 1000;
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    let mut lease = pool.lease().await.unwrap();
    lease.here(|it| it.execute_batch("PRAGMA synchronous = OFF")).await.unwrap();
    let late = |statement| {
        move |it: &Connection| {
            thread::sleep(Duration::from_micros(1100));
            it.prepare_cached(statement)?.raw_execute()
        }
    };
    for _ in 0..RUNS {
        lease.here_unless_locked(late("INSERT INTO marks VALUES (1)")).await.unwrap();
        lease.here_unless_locked(late("BEGIN IMMEDIATE")).await.unwrap();
        lease.here(|it| it.execute_batch("COMMIT")).await.unwrap();
    }
    drop(lease);
    assert_eq!(marks(&pool).await, RUNS);
}

#[tokio::test]
async fn a_transaction_that_is_dropped_cancelled_or_panics_is_rolled_back() {
    const OPEN_WRITE: &str = "BEGIN IMMEDIATE; INSERT INTO marks VALUES (1)";
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    pool.lease().await.unwrap().here(|it| it.execute_batch(OPEN_WRITE)).await.unwrap();
    assert_eq!(marks(&pool).await, 0);

    let (mut lease, (go_on, held_up)) = (pool.lease().await.unwrap(), sync_channel(1));
    let slow = lease.apart(move |it| it.execute_batch(OPEN_WRITE).map(|()| held_up.recv()));
    tokio::time::timeout(Duration::from_millis(20), slow).await.unwrap_err();
    go_on.send(()).unwrap();
    assert!(matches!(lease.here(|it| it.execute_batch("COMMIT")).await, Err(Error::Cancelled)));
    assert_eq!(marks(&pool).await, 0);

    let panics = |it: &Connection| it.execute_batch(OPEN_WRITE).map(|()| panic!("planted"));
    assert!(matches!(pool.lease().await.unwrap().apart::<()>(panics).await, Err(Error::Cancelled)));
    assert_eq!(marks(&pool).await, 0);
}

#[tokio::test]
async fn closing_waits_for_a_lease_and_leaves_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    let mut lease = pool.lease().await.unwrap();
    let write = async {
        assert!(matches!(pool.lease().await, Err(Error::Closed)));
        let changed = lease.apart(|it| it.execute("INSERT INTO marks VALUES (1)", [])).await.unwrap();
        drop(lease);
        changed
    };
    assert_eq!(tokio::join!(pool.close(), write).1, 1);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(matches!(pool.lease().await, Err(Error::Closed)));
}
