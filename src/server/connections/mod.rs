//! Accepts connections, and closes those that only take up a place.

mod activity;
mod reply;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    convert::Infallible,
    net::SocketAddr,
    pin::pin,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use activity::Activity;
use axum::{Router, extract::ConnectInfo, http::Request, serve::Listener};
use hyper::{
    body::Incoming,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use playhead_gateway::noting_known_callers;
use reply::Reply;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::settings::Settings;

/// An open connection takes some 30 kB, which the budget does not count.
const CONNECTIONS_PER_MB: usize = 16;
const MOST_DESCRIPTORS: u64 = 1 << 17;
const OTHER_DESCRIPTORS: usize = 4096;
/// A connection has this long to show a key before it must give way to a new one, and as long to close in order.
const GRACE: Duration = Duration::from_millis(500);
/// They find a client that has gone while a stream waits for news.
const PING_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    connections: usize,
    /// From connecting until the first request's head has come.
    first_request: Duration,
    /// For the next request's head, and for taking more of a reply. Load balancers keep a connection for 60 seconds.
    idleness: Duration,
}

#[derive(Clone)]
struct Serving {
    tls: Option<TlsAcceptor>,
    router: Router,
    limits: Limits,
    until: CancellationToken,
}

impl Limits {
    /// Some of the descriptors stay for files and back ends.
    pub(super) fn of(settings: &Settings) -> std::io::Result<Self> {
        let descriptors = rlimit::increase_nofile_limit(MOST_DESCRIPTORS)? as usize;
        let connections =
            (descriptors - OTHER_DESCRIPTORS.min(descriptors / 2)).min(settings.memory_mb * CONNECTIONS_PER_MB);
        Ok(Self { connections, first_request: Duration::from_secs(10), idleness: Duration::from_secs(75) })
    }
}

/// After `until`, it returns once the open requests are answered.
pub(super) async fn serve(
    mut listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    limits: Limits,
    until: CancellationToken,
) {
    let serving = Serving { tls, router: router.with_state(()), limits, until: until.clone() };
    let (mut tasks, mut open) = (JoinSet::new(), HashMap::new());
    let accept = async {
        loop {
            let (socket, peer) = Listener::accept(&mut listener).await;
            while open.len() >= limits.connections {
                evict_the_idlest(open.values(), Instant::now());
                if let Ok(Some(ended)) = timeout(GRACE / 10, tasks.join_next_with_id()).await {
                    open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
                }
            }
            let activity = Activity::new(limits);
            open.insert(tasks.spawn(serving.clone().converse(socket, peer, activity.clone())).id(), activity);
            while let Some(ended) = tasks.try_join_next_with_id() {
                open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
            }
        }
    };
    until.run_until_cancelled(accept).await;
    drop(listener);
    while tasks.join_next().await.is_some() {}
}

/// So a crowd of silent clients keeps nobody out.
///
/// A client with a key may be about to use its idle connection again, so it gives way only if most places have a key.
fn evict_the_idlest<'a>(open: impl Iterator<Item = &'a Arc<Activity>>, now: Instant) {
    let (known, strangers): (Vec<_>, Vec<_>) = open.partition(|it| it.is_known.load(Ordering::Relaxed));
    let idlest_of = |group: &[&'a Arc<Activity>]| {
        let idlest = group.iter().filter_map(|it| Some((it.dispensable_since()?, *it))).min_by_key(|(since, _)| *since);
        idlest.filter(|(since, _)| *since + GRACE <= now)
    };
    let idlest = idlest_of(&strangers).or_else(|| idlest_of(&known).filter(|_| known.len() > strangers.len()));
    if let Some((_, activity)) = idlest {
        metrics::counter!("playhead_connections_evicted_total").increment(1);
        activity.evicted.cancel();
    }
}

impl Serving {
    async fn converse(self, socket: TcpStream, peer: SocketAddr, activity: Arc<Activity>) {
        let _ = socket.set_nodelay(true);
        let answer = async {
            let Some(tls) = &self.tls else { return self.answer(socket, peer, &activity).await };
            // Boxed, or each plain connection would keep room for all of this.
            Box::pin(async {
                let handshake = timeout(self.limits.first_request, tls.accept(socket));
                if let Some(Ok(Ok(secure))) = self.until.run_until_cancelled(handshake).await {
                    self.answer(Box::new(secure), peer, &activity).await;
                }
            })
            .await;
        };
        activity.evicted.run_until_cancelled(answer).await;
    }

    async fn answer(
        &self,
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        peer: SocketAddr,
        activity: &Arc<Activity>,
    ) {
        let (router, own) = (TowerToHyperService::new(self.router.clone()), activity.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            let (activity, working) = (own.clone(), own.work());
            let response = noting_known_callers(own.is_known.clone(), router.call(request));
            async move {
                let _working = working;
                Ok::<_, Infallible>(response.await?.map(|body| Reply::new(body, activity)))
            }
        });
        let mut builder = Builder::new(TokioExecutor::new());
        builder.http2().timer(TokioTimer::new()).keep_alive_interval(PING_INTERVAL);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), service));
        tokio::select! {
            _ = &mut connection => return,
            () = self.until.cancelled() => {}
            () = lateness_of(activity) => {}
        }
        connection.as_mut().graceful_shutdown();
        // A request may have come at this moment, and is then answered.
        let stays_idle = async {
            sleep(GRACE).await;
            if activity.has_asked() {
                lateness_of(activity).await;
            }
        };
        tokio::select! { _ = connection => {}, () = stays_idle => {} }
    }
}

/// Returns once the client has kept the server waiting for too long.
async fn lateness_of(activity: &Activity) {
    let interval = activity.limits.first_request.min(activity.limits.idleness) / 2;
    loop {
        // What happens meanwhile sets no deadline within `idleness`, so an idle connection need not wake sooner.
        match activity.deadline() {
            Some(deadline) if deadline <= Instant::now() => return,
            Some(deadline) => sleep_until(deadline.min(Instant::now() + activity.limits.idleness)).await,
            None => sleep(interval).await,
        }
    }
}
