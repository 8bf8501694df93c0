//! Whether a connection waits for the server, or the server for its client, and since when.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use axum::body::Body;
use bytes::Bytes;
use hyper::body::{Frame, SizeHint};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

/// A client could keep a connection open with pings, whose answers are shorter.
const LEAST_USEFUL_WRITE: usize = 64;

pub(super) struct Activity {
    state: Mutex<State>,
    /// Cancelled when its place is needed.
    pub(super) evicted: CancellationToken,
}

#[derive(Clone, Copy)]
struct State {
    /// How many of its requests the server is working on.
    working: usize,
    has_asked: bool,
    moved_at: Instant,
}

/// The server works on a request for as long as this lives.
pub(super) struct Working(Arc<Activity>);

/// A reply's body. The server is at work while the next part is not ready, and not while the client leaves it unread.
pub(super) struct Reply {
    body: Body,
    activity: Option<Arc<Activity>>,
    working: Option<Working>,
}

/// A socket that notes when its client has taken more of a reply.
pub(super) struct Socket<S>(pub(super) S, pub(super) Arc<Activity>);

impl Activity {
    pub(super) fn new() -> Arc<Self> {
        let state = State { working: 0, has_asked: false, moved_at: Instant::now() };
        Arc::new(Self { state: state.into(), evicted: CancellationToken::new() })
    }

    /// `None` while the server is at work.
    pub(super) fn idle_since(&self) -> Option<Instant> {
        let state = self.state();
        (state.working == 0).then_some(state.moved_at)
    }

    pub(super) fn has_asked(&self) -> bool {
        self.state().has_asked
    }

    pub(super) fn work(self: &Arc<Self>) -> Working {
        let mut state = self.state();
        (state.working, state.has_asked) = (state.working + 1, true);
        Working(self.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        let mut state = self.0.state();
        (state.working, state.moved_at) = (state.working - 1, Instant::now());
    }
}

impl Reply {
    pub(super) fn new(body: Body, activity: Option<Arc<Activity>>) -> Self {
        Self { body, activity, working: None }
    }
}

impl hyper::body::Body for Reply {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = Pin::new(&mut self.body).poll_frame(context);
        self.working = self.activity.as_ref().filter(|_| frame.is_pending()).map(Activity::work);
        frame
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl<S> Socket<S> {
    fn note(&self, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if let Poll::Ready(Ok(LEAST_USEFUL_WRITE..)) = written {
            let mut state = self.1.state();
            if state.has_asked {
                state.moved_at = Instant::now();
            }
        }
        written
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Socket<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context<'_>, into: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, into)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Socket<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.0).poll_write(context, bytes);
        self.note(written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.0).poll_write_vectored(context, parts);
        self.note(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.0.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
