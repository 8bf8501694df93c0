//! A reply holds memory until its client has taken it, so the client must keep a pace.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use axum::body::Body;
use bytes::Bytes;
use hyper::body::{Frame, SizeHint};
use playhead_model::limits::KIB;
use tokio::time::Instant;

use super::activity::{Activity, Due, Working};

const PART_BYTES: usize = 128 * KIB;
const LEAST_BYTES_PER_SECOND: f64 = 16.0 * KIB as f64;

pub(super) struct Reply {
    body: Body,
    /// What the body has given, and is yet to be handed on.
    rest: Bytes,
    activity: Arc<Activity>,
    deadline: Instant,
    waits_for: Side,
}

enum Side {
    Server { _working: Working, since: Instant },
    Client { _due: Due },
}

/// The library keeps it until it has sent it.
struct Part {
    bytes: Bytes,
    _due: Due,
}

impl Reply {
    pub(super) fn new(body: Body, activity: Arc<Activity>) -> Self {
        let deadline = Instant::now() + activity.limits.idleness;
        let waits_for = Side::Client { _due: activity.due_at(deadline) };
        Self { body, rest: Bytes::new(), activity, deadline, waits_for }
    }

    /// Each part earns the client more time, up to what it had at first.
    fn next_part(&mut self) -> Bytes {
        let bytes = self.rest.split_to(self.rest.len().min(PART_BYTES));
        let earned = Duration::from_secs_f64(bytes.len() as f64 / LEAST_BYTES_PER_SECOND);
        self.deadline = (self.deadline + earned).min(Instant::now() + self.activity.limits.idleness);
        self.waits_for = Side::Client { _due: self.activity.due_at(self.deadline) };
        Bytes::from_owner(Part { bytes, _due: self.activity.due_at(self.deadline) })
    }
}

impl hyper::body::Body for Reply {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let this = self.get_mut();
        if let Side::Server { since, .. } = &mut this.waits_for {
            this.deadline += std::mem::replace(since, Instant::now()).elapsed();
        }
        if this.rest.is_empty() {
            match Pin::new(&mut this.body).poll_frame(context) {
                Poll::Pending => {
                    this.waits_for = Side::Server { _working: this.activity.work(), since: Instant::now() };
                    return Poll::Pending;
                }
                Poll::Ready(Some(Ok(frame))) if frame.is_data() => this.rest = frame.into_data().unwrap_or_default(),
                other => return other,
            }
        }
        Poll::Ready(Some(Ok(Frame::data(this.next_part()))))
    }

    fn is_end_stream(&self) -> bool {
        self.rest.is_empty() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body
            .size_hint()
            .exact()
            .map(|bytes| SizeHint::with_exact(bytes + self.rest.len() as u64))
            .unwrap_or_default()
    }
}

impl AsRef<[u8]> for Part {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
