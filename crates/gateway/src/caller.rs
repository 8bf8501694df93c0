//! Who is calling, what they may do, and the memory that their request holds.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use moka::sync::Cache;
use playhead_catalog::{
    AccessCatalog, AccessKey, AuditCatalog, MediaCatalog, ProjectCatalog, RecordingCatalog, ThreadRow, ThreadWrite,
};
use playhead_contract::{
    Code, Operation, Scopes, Spec,
    operations::{self, Addition, RecordingsUpload},
};
use playhead_keys::{Hashes, KeyedHash};
use playhead_model::{Actor, Clock, Grant, Projects, Role, ThreadId};
use playhead_runtime::{Budget, Overdraft, Party, Reservation, Turnstiles};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{ApiError, Provider, Proxy, Result, http::body::WORKING_COPIES, known_callers};

const MEMORY_WAIT: Duration = Duration::from_secs(15);
/// So a segment costs no read of the catalog. Revoking a recorder key takes this long.
const RECORDER_KEY_LIFE: Duration = Duration::from_secs(2);
const UNRESERVED_BYTES: usize = 16 * playhead_model::limits::KIB;

/// What the gate reads and writes in the catalog.
pub struct Records {
    pub access: AccessCatalog,
    pub audit: AuditCatalog,
    /// For the projects that a rule of single sign-on names.
    pub projects: ProjectCatalog,
    /// These two tell which thread a share link's request is about.
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub hashes: Hashes,
    pub clock: Clock,
}

/// Turns a presented key into a [`Caller`].
#[derive(Clone)]
pub struct Gate {
    pub(crate) records: Arc<Records>,
    /// A request takes from each at most once, and in this order, so requests cannot deadlock.
    incoming: Memory,
    /// Bodies that may be larger than an upload come in one at a time, beside the others, which a slow one would
    /// starve.
    large_incoming: Memory,
    working: Memory,
    /// Cancelled when the server begins to stop.
    pub draining: CancellationToken,
    /// How long a browser stays signed in.
    pub(crate) session_life: Duration,
    pub proxy: Option<Arc<Proxy>>,
    pub provider: Option<Arc<Provider>>,
    pub(crate) recorder_keys: Cache<String, AccessKey>,
}

/// Projects that wait for it take turns.
#[derive(Clone)]
struct Memory(Budget, Turnstiles);

/// Clones belong to the same request. Its memory is free once all are dropped.
#[derive(Clone)]
pub struct Caller {
    pub key: Arc<AccessKey>,
    pub(crate) credential: Credential,
    gate: Gate,
    held: Arc<Mutex<Option<(Reservation, usize)>>>,
    /// For a file as it came, which its handler reads from more than once.
    file: Arc<Mutex<Option<Reservation>>>,
}

/// For all but the first, `Caller::key` is made up for the request, and is not in the catalog.
#[derive(Clone, Copy)]
pub(crate) enum Credential {
    Key,
    Proxy,
    Provider,
    Share(ThreadId),
}

/// The secret in the value of an `Authorization` header.
pub(crate) fn bearer(authorization: Option<&[u8]>) -> Option<&[u8]> {
    let (scheme, secret) = authorization?.split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| secret.trim_ascii())
}

impl Gate {
    pub fn new(records: Records, memory_bytes: usize, overdraft: &Overdraft, session_life: Duration) -> Self {
        Self {
            records: Arc::new(records),
            incoming: Memory::of(Budget::new(memory_bytes / 4)),
            large_incoming: Memory::of(Budget::new(1)),
            working: Memory::of(Budget::new(memory_bytes / 4 * 3).sharing(overdraft)),
            draining: CancellationToken::new(),
            session_life,
            proxy: None,
            provider: None,
            recorder_keys: Cache::builder().time_to_live(RECORDER_KEY_LIFE).build(),
        }
    }

    /// Takes the value of an `Authorization` header.
    pub async fn authenticate(&self, authorization: Option<&[u8]>) -> Result<Caller> {
        self.key_holder(bearer(authorization).ok_or_else(ApiError::key_needed)?).await
    }

    pub(crate) async fn key_holder(&self, secret: &[u8]) -> Result<Caller> {
        match self.key_with(secret).await? {
            key if key.grant == Grant::Role(Role::Recorder) => {
                Err(ApiError::new(Code::Forbidden, "a recorder key is public, and only sends segments"))
            }
            key => Ok(self.caller(key, Credential::Key)),
        }
    }

    pub(crate) async fn key_with(&self, secret: &[u8]) -> Result<AccessKey> {
        let unknown = || ApiError::new(Code::Unauthenticated, "the key is unknown, expired or revoked");
        self.records.access.authenticate(secret).await?.ok_or_else(unknown)
    }

    pub(crate) fn caller(&self, key: AccessKey, credential: Credential) -> Caller {
        known_callers::note();
        Caller { key: Arc::new(key), credential, gate: self.clone(), held: Arc::default(), file: Arc::default() }
    }
}

impl Caller {
    pub fn projects(&self) -> &Projects {
        &self.key.projects
    }

    /// All keys of one project share a place in each queue. A key of several has its own.
    pub fn party(&self) -> Party {
        match self.projects() {
            Projects::Only(projects) if projects.len() == 1 => *projects[0].as_bytes(),
            _ => *self.key.id.as_bytes(),
        }
    }

    /// For what concerns the whole deployment.
    pub fn check_has_all_projects(&self, to: &str) -> Result<()> {
        match self.projects() {
            Projects::All => Ok(()),
            Projects::Only(_) => Err(ApiError::new(Code::Forbidden, format!("only a key of all projects can {to}"))),
        }
    }

    /// What others have made, or nobody known, is removed only by whoever may erase its whole thread.
    pub fn check_may_remove<'a>(&self, authors: impl IntoIterator<Item = Option<&'a Actor>>) -> Result<()> {
        let is_own = authors.into_iter().all(|author| author.is_some_and(|it| it.id == self.key.id));
        if is_own || self.holds(operations::ThreadsDelete::SPEC.name) {
            Ok(())
        } else {
            Err(ApiError::new(
                Code::Forbidden,
                "somebody else has made it or added to it; an administrator can remove it",
            ))
        }
    }

    pub fn actor(&self) -> Actor {
        Actor { id: self.key.id, name: self.key.name.clone() }
    }

    /// `input` is a hash of the whole input.
    pub fn adding<O: Operation>(&self, addition: Addition<'_>, thread: &ThreadRow, input: KeyedHash) -> ThreadWrite {
        let hashes = &self.records().hashes;
        ThreadWrite {
            thread: thread.id,
            revision: addition.revision,
            idempotency: hashes.idempotency(self.key.id, O::SPEC.name, addition.idempotency_key, input),
            actor: self.actor(),
            subject: addition.subject_id.map(|subject| hashes.subject(thread.project_id, subject)),
        }
    }

    pub fn holds(&self, scope: &str) -> bool {
        match &self.key.grant {
            Grant::Role(Role::Admin) => true,
            Grant::Role(role) => operations::named(scope).is_some_and(|spec| spec.roles.contains(role)),
            Grant::Scopes(scopes) => scopes.iter().any(|held| held == scope),
        }
    }

    pub fn authorize(&self, spec: &Spec) -> Result<()> {
        let required: Vec<_> = match spec.scopes {
            Scopes::None => Vec::new(),
            Scopes::OwnOr(others) if others.iter().any(|scope| self.holds(scope)) => Vec::new(),
            Scopes::Own | Scopes::OwnOr(_) => vec![spec.name],
            Scopes::OwnAnd(other) => vec![spec.name, other],
        };
        let Some(missing) = required.iter().find(|scope| !self.holds(scope)) else { return Ok(()) };
        Err(ApiError::new(Code::Forbidden, format!("the key lacks the scope {missing}")).with_details(json!({
            "reason": "missing_operation_scope",
            "operation": spec.name,
            "requiredScopes": required,
            "recovery": format!("use a key made with: playhead key create --scope {}", required.join(",")),
        })))
    }

    /// For a message that may call any of these operations.
    pub(crate) fn largest_input(&self, among: impl Fn(&Spec) -> bool) -> usize {
        let permitted = operations::ALL.iter().filter(|spec| among(spec) && self.authorize(spec).is_ok());
        permitted.map(|spec| spec.body_limit).max().unwrap_or_default()
    }

    /// For a request that waits, which must not outlast its key or hold up the server's stop.
    pub async fn check_still_served(&self) -> Result<()> {
        if self.gate.draining.is_cancelled() {
            return Err(ApiError::new(Code::Unavailable, "the server is stopping; ask again"));
        }
        if !matches!(self.credential, Credential::Key) {
            return Ok(());
        }
        let key = self.records().access.key(self.key.id, &Projects::All).await?;
        let now = self.records().clock.now();
        let has_ended = key.revoked_at.is_some() || key.expires_at.is_some_and(|expiry| expiry <= now);
        if has_ended {
            Err(ApiError::new(Code::Unauthenticated, "the key has expired or been revoked"))
        } else {
            Ok(())
        }
    }

    /// Holds at least this much until the reply is sent. To get more than it has, it lets go of that and queues.
    pub async fn reserve(&self, bytes: usize) -> Result<()> {
        if let Some((_, held)) = self.held().as_mut().filter(|(reservation, _)| reservation.covers(bytes)) {
            *held = bytes.max(*held);
            return Ok(());
        }
        *self.held() = None;
        let reservation = self.gate.working.reserve(self.party(), bytes).await?;
        *self.held() = Some((reservation, bytes));
        Ok(())
    }

    /// For what the request has in hand already, and so must not wait with.
    pub fn grow_to(&self, bytes: usize) -> Result<()> {
        let mut held = self.held();
        let Some((reservation, _)) = held.as_mut().filter(|_| bytes >= UNRESERVED_BYTES) else { return Ok(()) };
        if self.gate.working.0.try_grow(reservation, bytes) { Ok(()) } else { Err(memory_is_in_use()) }
    }

    pub(crate) fn keep_file(&self, memory: Option<Reservation>) {
        *self.file.lock().unwrap_or_else(PoisonError::into_inner) = memory;
    }

    pub fn release_file(&self) {
        self.keep_file(None);
    }

    /// A slow client must not keep the stages from their large recordings.
    pub(crate) fn begin_reply(&self) {
        self.release_file();
        self.held().iter_mut().for_each(|(reservation, _)| reservation.end_overdraft());
    }

    pub(crate) fn records(&self) -> &Records {
        &self.gate.records
    }

    pub fn shrink_to(&self, bytes: usize) {
        if let Some((reservation, held)) = &mut *self.held() {
            reservation.shrink_to(bytes);
            *held = bytes.min(*held);
        }
    }

    /// The size of the request's input, once decompressed. Ask before reserving more.
    pub fn input_bytes(&self) -> usize {
        self.reserved() / WORKING_COPIES
    }

    pub(crate) fn reserved(&self) -> usize {
        self.held().as_ref().map_or(0, |(_, bytes)| *bytes)
    }

    /// For a body as it is on the wire.
    pub(crate) async fn reserve_incoming(&self, bytes: usize) -> Result<Reservation> {
        let is_large = bytes > RecordingsUpload::SPEC.body_limit;
        let memory = if is_large { &self.gate.large_incoming } else { &self.gate.incoming };
        memory.reserve(self.party(), bytes).await
    }

    fn held(&self) -> std::sync::MutexGuard<'_, Option<(Reservation, usize)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memory {
    fn of(budget: Budget) -> Self {
        Self(budget, Turnstiles::default())
    }

    async fn reserve(&self, party: Party, bytes: usize) -> Result<Reservation> {
        // Small requests do not queue behind large ones.
        if bytes < UNRESERVED_BYTES {
            return Ok(self.0.reserve(0).await);
        }
        let reservation = async {
            // The overdraft has a queue of its own, and may be long in coming.
            let _place = if self.0.needs_overdraft(bytes) { None } else { Some(self.1.enter(party).await) };
            self.0.reserve(bytes).await
        };
        let reservation = tokio::time::timeout(MEMORY_WAIT, reservation).await;
        reservation.map_err(|_| memory_is_in_use())
    }
}

fn memory_is_in_use() -> ApiError {
    ApiError::throttled("memory", "the server's memory for requests is in use; try again shortly", Duration::ZERO)
}
