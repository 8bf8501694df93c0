use axum::{body::Body, routing::get};
use futures::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;

const SHORT: Duration = Duration::from_millis(200);
const NEVER: Duration = Duration::from_secs(3600);
const PATIENCE: Duration = Duration::from_secs(60);

async fn start(limits: Limits) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let late = || async {
        sleep(8 * SHORT).await;
        Ok::<_, Infallible>("at last")
    };
    let router = Router::new()
        .route("/", get("hello"))
        .route("/never", get(std::future::pending::<()>))
        .route("/slow", get(late))
        .route("/stream", get(move || async move { Body::from_stream(stream::once(late())) }))
        .route(
            "/endless",
            get(async || Body::from_stream(stream::repeat("x".repeat(1 << 16)).map(Ok::<_, Infallible>))),
        );
    tokio::spawn(serve(listener, None, router, limits, CancellationToken::new()));
    address
}

async fn send(address: SocketAddr, bytes: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(bytes.as_bytes()).await.unwrap();
    socket
}

/// All that comes until the server closes the connection.
async fn rest_of(mut socket: TcpStream) -> String {
    let mut received = Vec::new();
    let _ = timeout(PATIENCE, socket.read_to_end(&mut received)).await.expect("it stays open");
    String::from_utf8_lossy(&received).into()
}

fn request(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: test\r\n\r\n")
}

#[tokio::test]
async fn a_connection_that_is_silent_half_sent_or_idle_is_closed() {
    let address = start(Limits { connections: 10, first_request: SHORT, idleness: NEVER }).await;
    for start in ["", "GET / HTTP/1.1\r\nHo", "PRI * HTTP/2.0\r\n", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"] {
        assert!(!rest_of(send(address, start).await).await.contains("hello"));
    }
    let address = start(Limits { connections: 10, first_request: NEVER, idleness: SHORT }).await;
    for then in ["", "GET / HTTP/1.1\r\nHo"] {
        assert!(rest_of(send(address, &(request("/") + then)).await).await.contains("hello"));
    }
}

#[tokio::test]
async fn a_client_may_wait_for_the_server_and_the_server_does_not_wait_for_a_reader() {
    let address = start(Limits { connections: 10, first_request: PATIENCE, idleness: SHORT }).await;
    let unread = send(address, &request("/endless")).await;
    let ask = async |path| rest_of(send(address, &request(path)).await).await;
    for answer in [ask("/slow").await, ask("/stream").await] {
        assert!(answer.contains("at last"), "{answer}");
    }
    assert!(rest_of(unread).await.contains("xxx"));
}

#[tokio::test]
async fn a_reply_that_is_left_unread_ends_its_connection_however_busy_that_is() {
    let address = start(Limits { connections: 10, first_request: PATIENCE, idleness: 4 * SHORT }).await;
    // The connection's window is far wider than a stream's, so its other streams go on.
    let client =
        reqwest::Client::builder().no_proxy().http2_prior_knowledge().http2_initial_stream_window_size(1 << 16);
    let client = client.http2_initial_connection_window_size(1 << 24).build().unwrap();
    let mut unread = client.get(format!("http://{address}/endless")).send().await.unwrap();
    for _ in 0..15 {
        sleep(SHORT).await;
        let _ = client.get(format!("http://{address}/")).send().await;
    }
    let read_on = async { while let Ok(Some(_)) = unread.chunk().await {} };
    timeout(PATIENCE, read_on).await.expect("it stays open");
}

#[tokio::test]
async fn at_the_limit_a_connection_without_a_key_gives_way_and_one_that_waits_with_a_key_does_not() {
    let address = start(Limits { connections: 1, first_request: NEVER, idleness: NEVER }).await;
    let mut last = send(address, "").await;
    for start in [request("/never"), "GET /".into(), String::new()] {
        assert_eq!(rest_of(std::mem::replace(&mut last, send(address, &start).await)).await, "");
    }

    let activity = Activity::new(Limits { connections: 1, first_request: NEVER, idleness: NEVER });
    let working = activity.work();
    activity.is_known.store(true, Ordering::Relaxed);
    assert_eq!(activity.dispensable_since(), None);
    drop(working);
    assert!(activity.dispensable_since().is_some());
}

#[tokio::test]
async fn an_idle_connection_with_a_key_gives_way_last_and_never_to_a_crowd_of_strangers() {
    let idle = |is_known| {
        let activity = Activity::new(Limits { connections: 1, first_request: NEVER, idleness: NEVER });
        activity.is_known.store(is_known, Ordering::Relaxed);
        drop(activity.work());
        activity
    };
    let evicted_of = |open: &[&Arc<Activity>], now| {
        evict_the_idlest(open.iter().copied(), now);
        open.iter().map(|it| it.evicted.is_cancelled()).collect::<Vec<_>>()
    };
    let (oldest, older) = (idle(true), idle(true));
    let soon = Instant::now() + GRACE;
    sleep(SHORT).await;
    let stranger = idle(false);
    assert_eq!(evicted_of(&[&oldest, &stranger], soon), [false, false]);
    assert_eq!(evicted_of(&[&oldest, &older, &stranger], Instant::now() + GRACE), [false, false, true]);
    assert_eq!(evicted_of(&[&oldest, &older, &idle(false)], soon), [true, false, false]);
}
