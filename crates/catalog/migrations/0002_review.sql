ALTER TABLE projects ADD COLUMN erased BIGINT NOT NULL DEFAULT 0;

ALTER TABLE threads ADD COLUMN draft BIGINT NOT NULL DEFAULT 0;
-- Rises with each change of the thread's content or remarks.
ALTER TABLE threads ADD COLUMN text_version BIGINT NOT NULL DEFAULT 0;

ALTER TABLE recordings ADD COLUMN video_id TEXT;

-- The process that writes it.
ALTER TABLE files ADD COLUMN writer TEXT;
ALTER TABLE files ADD COLUMN created_at BIGINT NOT NULL DEFAULT 0;

-- It outlasts the evidence that named the subject, since the thread's text may still be about them.
CREATE TABLE thread_subjects (
    subject_hash TEXT NOT NULL,
    thread_id    TEXT NOT NULL REFERENCES threads (id),
    PRIMARY KEY (subject_hash, thread_id)
);
CREATE INDEX thread_subjects_by_thread ON thread_subjects (thread_id);
INSERT INTO thread_subjects SELECT DISTINCT subject_hash, thread_id FROM recordings WHERE subject_hash IS NOT NULL;

-- All of a thread's text beyond its content. A file's name has the id of its asset.
CREATE TABLE remarks (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    thread_id  TEXT NOT NULL REFERENCES threads (id),
    kind       TEXT NOT NULL,
    place      BIGINT NOT NULL,
    body       TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX remarks_by_thread ON remarks (thread_id, kind, place);
CREATE INDEX remarks_by_age ON remarks (project_id, kind, created_at);

-- Sealed files on the object store. A row holds its file's data key until the file is dead.
CREATE TABLE blobs (
    id             TEXT PRIMARY KEY,
    project_id     TEXT NOT NULL,
    thread_id      TEXT NOT NULL,
    owner_id       TEXT NOT NULL,
    purpose        TEXT NOT NULL,
    path           TEXT NOT NULL,
    format_version BIGINT NOT NULL,
    state          TEXT NOT NULL,
    bytes          BIGINT NOT NULL,
    master_key_id  TEXT NOT NULL,
    wrapped_key    TEXT,
    writer         TEXT NOT NULL,
    expires_at     BIGINT
);
CREATE INDEX blobs_by_thread ON blobs (thread_id);
CREATE INDEX blobs_by_owner ON blobs (owner_id);
CREATE INDEX blobs_by_expiry ON blobs (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE assets (
    id            TEXT PRIMARY KEY,
    project_id    TEXT NOT NULL,
    thread_id     TEXT NOT NULL REFERENCES threads (id),
    -- The recording that it shows.
    recording_id  TEXT,
    blob_id       TEXT NOT NULL,
    redaction     TEXT NOT NULL,
    details       TEXT NOT NULL,
    base_id       TEXT,
    superseded_by TEXT,
    subject_hash  TEXT,
    place         BIGINT NOT NULL,
    created_at    BIGINT NOT NULL
);
CREATE INDEX assets_by_thread ON assets (thread_id, place);
CREATE INDEX assets_by_recording ON assets (recording_id);
CREATE INDEX assets_by_age ON assets (project_id, created_at);

CREATE TABLE archives (
    id             TEXT PRIMARY KEY,
    project_id     TEXT NOT NULL,
    thread_id      TEXT NOT NULL REFERENCES threads (id),
    status         TEXT NOT NULL,
    source_origin  TEXT NOT NULL,
    started_at     BIGINT NOT NULL,
    -- The sealed manifest while it is sanitizing, and the sanitized files afterwards.
    blob_id        TEXT,
    manifest       TEXT,
    policy_version BIGINT NOT NULL,
    subject_hash   TEXT,
    -- When its chunks go.
    raw_expires_at BIGINT,
    created_at     BIGINT NOT NULL
);
CREATE INDEX archives_by_thread ON archives (thread_id);
CREATE INDEX archives_by_age ON archives (project_id, created_at);
CREATE INDEX archives_by_policy ON archives (project_id, policy_version);
CREATE INDEX archives_in_flight ON archives (created_at) WHERE status = 'sanitizing';
CREATE INDEX archives_by_expiry ON archives (raw_expires_at) WHERE raw_expires_at IS NOT NULL;

CREATE TABLE chunks (
    archive_id TEXT NOT NULL REFERENCES archives (id) ON DELETE CASCADE,
    file_id    TEXT NOT NULL,
    sequence   BIGINT NOT NULL,
    blob_id    TEXT NOT NULL,
    bytes      BIGINT NOT NULL,
    digest     TEXT NOT NULL,
    PRIMARY KEY (archive_id, file_id, sequence)
);

-- A null period has no end.
CREATE TABLE retention (
    project_id TEXT PRIMARY KEY REFERENCES projects (id),
    raw_ms     BIGINT NOT NULL,
    events_ms  BIGINT,
    media_ms   BIGINT
);

CREATE TABLE holds (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id),
    scope      TEXT NOT NULL,
    target     TEXT NOT NULL,
    reason     TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX holds_by_project ON holds (project_id);

CREATE TABLE erasures (
    id           TEXT PRIMARY KEY,
    project_id   TEXT NOT NULL,
    scope        TEXT NOT NULL,
    target       TEXT NOT NULL,
    actor        TEXT NOT NULL,
    requested_at BIGINT NOT NULL,
    waiting_for  TEXT,
    receipt      TEXT
);
CREATE INDEX erasures_by_project ON erasures (project_id, requested_at, id);
CREATE INDEX erasures_under_way ON erasures (requested_at, id) WHERE receipt IS NULL;

CREATE TABLE tombstones (
    erasure_id TEXT NOT NULL REFERENCES erasures (id),
    kind       TEXT NOT NULL,
    id         TEXT NOT NULL,
    thread_id  TEXT NOT NULL,
    PRIMARY KEY (erasure_id, kind, id)
);
CREATE INDEX tombstones_by_id ON tombstones (id);
CREATE INDEX tombstones_by_thread ON tombstones (thread_id);

-- The objects that held what an erasure names, until its receipt is issued.
CREATE TABLE erased_objects (
    erasure_id TEXT NOT NULL REFERENCES erasures (id),
    path       TEXT NOT NULL,
    is_sealed  BIGINT NOT NULL,
    PRIMARY KEY (erasure_id, path)
);

-- Bundles that are being prepared or sent.
CREATE TABLE exports (
    id         TEXT PRIMARY KEY,
    thread_id  TEXT NOT NULL,
    writer     TEXT NOT NULL,
    cancelled  BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE audit (
    id          {serial},
    project_id  TEXT NOT NULL,
    action      TEXT NOT NULL,
    operation   TEXT NOT NULL,
    actor_id    TEXT,
    actor_name  TEXT NOT NULL,
    target_kind TEXT NOT NULL,
    target_id   TEXT NOT NULL,
    created_at  BIGINT NOT NULL
);
CREATE INDEX audit_by_project ON audit (project_id, id);
CREATE INDEX audit_by_target ON audit (target_id, id);
