use std::{sync::mpsc::sync_channel, thread, time::Duration};

use rusqlite::Connection;
use tempfile::TempDir;

use crate::*;

const LONG_COUNT: &str =
    "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 2000000) SELECT count(*) FROM up";

async fn pool(folder: &TempDir) -> Pool {
    let setup = "PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS marks (n)".into();
    let path = folder.path().join("odd ?#%41 é");
    Pool::open(Options { path, connections: 1, setup, lock_wait: Duration::from_secs(30), blanks_unused_space: true })
        .await
        .unwrap()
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

async fn mark_in(groups: &SharedCommits) -> Member {
    let mut member = groups.join().await.unwrap();
    member.lease().here(|it| it.execute_batch("INSERT INTO marks VALUES (1)")).await.unwrap();
    member
}

#[tokio::test]
async fn transactions_that_wait_together_share_a_commit_and_roll_back_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (writer, reader) = (pool(&folder).await, pool(&folder).await);
    let groups = SharedCommits::new(writer);
    let first = async {
        let member = mark_in(&groups).await;
        assert!(groups.is_busy());
        member.commit().await.unwrap();
        marks(&reader).await
    };
    let dropped = async { drop(mark_in(&groups).await) };
    let last = async {
        let mut member = mark_in(&groups).await;
        let own = member.lease().here(|it| number(it, "SELECT count(*) FROM marks")).await.unwrap();
        let committed = marks(&reader).await;
        member.commit().await.map(|()| (own, committed)).unwrap()
    };
    // While this is held, all three come to wait.
    let held = groups.join().await.unwrap();
    let (seen_by_first, (), seen_by_last, ()) = tokio::join!(biased; first, dropped, last, async { drop(held) });
    assert_eq!((seen_by_first, seen_by_last), (2, (2, 0)));
}

#[tokio::test]
async fn a_group_is_committed_though_its_members_leave_and_fails_for_all_if_sqlite_rolls_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    let groups = SharedCommits::new(pool.clone());
    let member = mark_in(&groups).await;
    tokio::select! {
        biased;
        _ = member.commit() => panic!("it has not waited for its group"),
        () = async {} => {}
    }
    assert_eq!(marks(&pool).await, 1);

    let kept = async { mark_in(&groups).await.commit().await };
    let failing = async { mark_in(&groups).await.lease().here(|it| it.execute_batch("ROLLBACK")).await.unwrap() };
    let held = groups.join().await.unwrap();
    let (kept, ..) = tokio::join!(biased; kept, failing, async { drop(held) });
    assert!(matches!(kept, Err(Error::OfGroup(_))), "{kept:?}");
    mark_in(&groups).await.commit().await.unwrap();
    assert_eq!(marks(&pool).await, 2);
}

/// Rows of many sizes under scattered keys make SQLite move them between pages. Every third is then deleted.
const CHURN: &str = "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;
    CREATE TABLE notes (key TEXT PRIMARY KEY, n, body); CREATE INDEX by_body ON notes (body);
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3000)
    INSERT INTO notes SELECT n * 7919 % 10007, n, iif(n % 3, 'stays', 'erased') || n
        || printf('%.*c', iif(n % 50, n * 31 % 400, 9000), char(13)) FROM up;
    UPDATE notes SET body = body || printf('%.*c', n % 300, '.') WHERE n % 2;
    DELETE FROM notes WHERE n % 3 = 0;
    PRAGMA wal_checkpoint(TRUNCATE)";

/// Whether the file has erased rows, and whether its unused space is found to be blank.
async fn after_churn(blanks_unused_space: bool, first: &str) -> (bool, bool) {
    let folder = tempfile::tempdir().unwrap();
    let (path, setup) = (folder.path().join("file"), format!("{first}; {CHURN}"));
    let options = Options { path: path.clone(), connections: 1, setup, lock_wait: Duration::ZERO, blanks_unused_space };
    let pool = Pool::open(options).await.unwrap();
    let is_blank = pool.lease().await.unwrap().apart(is_unused_space_blank).await.unwrap();
    pool.close().await;

    let plain = Connection::open(&path).unwrap();
    assert_eq!(plain.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    let whole = "SELECT count(*) FROM notes
        WHERE rtrim(body, '.') = 'stays' || n || printf('%.*c', iif(n % 50, n * 31 % 400, 9000), char(13))";
    assert_eq!(number(&plain, whole).unwrap(), 2000);
    (std::fs::read(&path).unwrap().windows(6).any(|it| it == b"erased"), is_blank)
}

#[tokio::test]
async fn blanking_leaves_no_copy_of_a_deleted_row_and_every_other_row_whole() {
    assert_eq!(after_churn(false, "").await, (true, false));
    assert_eq!(after_churn(true, "").await, (false, true));
    assert_eq!(after_churn(true, "PRAGMA page_size = 1024").await, (false, true));
    assert!(!after_churn(true, "PRAGMA auto_vacuum = INCREMENTAL").await.1);
}

#[tokio::test]
async fn what_another_program_leaves_in_free_pages_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let pool = pool(&folder).await;
    for (secure_delete, is_blank) in [("ON", true), ("OFF", false)] {
        let leave = format!(
            "PRAGMA secure_delete = {secure_delete}; INSERT INTO marks VALUES (printf('%.*c', 90000, 'x'));
            DELETE FROM marks; PRAGMA wal_checkpoint(TRUNCATE)"
        );
        let look = move |it: &Connection| it.execute_batch(&leave).and_then(|()| is_unused_space_blank(it));
        assert_eq!(pool.lease().await.unwrap().apart(look).await.unwrap(), is_blank);
    }
}
