-- One text serves SQLite and PostgreSQL. {serial} stands for each one's self-numbering key.
-- Ids are UUIDs, times are milliseconds since 1970, and hashes are hexadecimal.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Fingerprints only.
CREATE TABLE master_keys (
    id      TEXT PRIMARY KEY,
    purpose TEXT NOT NULL
);

CREATE TABLE projects (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE,
    origins      TEXT NOT NULL,
    capture_mode TEXT NOT NULL,
    revision     BIGINT NOT NULL,
    created_at   BIGINT NOT NULL
);

CREATE TABLE policies (
    project_id TEXT NOT NULL REFERENCES projects (id),
    version    BIGINT NOT NULL,
    source     TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (project_id, version)
);

-- What is stored under an earlier version is to be redacted again.
CREATE TABLE applied_policies (
    project_id TEXT PRIMARY KEY REFERENCES projects (id),
    version    BIGINT NOT NULL,
    applied_at BIGINT NOT NULL
);

CREATE TABLE access_keys (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    granted    TEXT NOT NULL,
    projects   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    revoked_at BIGINT
);

CREATE TABLE threads (
    id             TEXT PRIMARY KEY,
    project_id     TEXT NOT NULL REFERENCES projects (id),
    revision       BIGINT NOT NULL,
    origin         TEXT NOT NULL,
    content        TEXT NOT NULL,
    author         TEXT NOT NULL,
    last_actor     TEXT NOT NULL,
    policy_version BIGINT NOT NULL,
    created_at     BIGINT NOT NULL,
    updated_at     BIGINT NOT NULL
);
CREATE INDEX threads_by_policy ON threads (project_id, policy_version);
CREATE INDEX threads_by_project ON threads (project_id, created_at);

CREATE TABLE idempotency (
    key_hash   TEXT PRIMARY KEY,
    input_hash TEXT NOT NULL,
    entity_id  TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- A row holds an attempt's data key, so deleting the row destroys the key.
CREATE TABLE attempts (
    id            TEXT PRIMARY KEY,
    topic         TEXT NOT NULL,
    project_id    TEXT NOT NULL,
    recording_id  TEXT NOT NULL,
    committed     BIGINT NOT NULL,
    expires_at    BIGINT,
    master_key_id TEXT NOT NULL,
    wrapped_key   TEXT NOT NULL
);
CREATE INDEX attempts_by_recording ON attempts (recording_id);
CREATE INDEX attempts_by_expiry ON attempts (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE recordings (
    id              TEXT PRIMARY KEY,
    project_id      TEXT NOT NULL REFERENCES projects (id),
    thread_id       TEXT NOT NULL REFERENCES threads (id),
    state           TEXT NOT NULL,
    rejection       TEXT,
    attempt_id      TEXT NOT NULL,
    outline         TEXT NOT NULL,
    user_agent      TEXT,
    event_count     BIGINT NOT NULL,
    payload_bytes   BIGINT NOT NULL,
    content_hash    TEXT NOT NULL,
    subject_hash    TEXT,
    policy_version  BIGINT NOT NULL DEFAULT 0,
    -- A clean attempt that waits to replace the indexed one.
    next_attempt_id TEXT,
    -- Set where redacting it again failed.
    apply_failed    BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL
);
CREATE INDEX recordings_by_thread ON recordings (thread_id, created_at, id);
CREATE INDEX recordings_by_project ON recordings (project_id, created_at, id);
CREATE INDEX recordings_by_policy ON recordings (project_id, policy_version);
CREATE INDEX recordings_being_replaced ON recordings (next_attempt_id) WHERE next_attempt_id IS NOT NULL;
CREATE INDEX recordings_in_flight ON recordings (state, created_at) WHERE state IN ('pending', 'sanitized');

-- Apart from recordings, because an environment can be large.
CREATE TABLE recording_details (
    recording_id TEXT PRIMARY KEY REFERENCES recordings (id),
    environment  TEXT NOT NULL,
    report       TEXT NOT NULL
);

CREATE TABLE files (
    id             TEXT PRIMARY KEY,
    project_id     TEXT NOT NULL REFERENCES projects (id),
    lake_table     TEXT NOT NULL,
    path           TEXT NOT NULL,
    schema_version BIGINT NOT NULL,
    state          TEXT NOT NULL,
    bytes          BIGINT NOT NULL,
    expires_at     BIGINT
);
CREATE INDEX files_by_project ON files (project_id, state);
CREATE INDEX files_by_expiry ON files (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE file_rows (
    file_id      TEXT NOT NULL REFERENCES files (id) ON DELETE CASCADE,
    recording_id TEXT NOT NULL,
    attempt_id   TEXT NOT NULL,
    first_row    BIGINT NOT NULL,
    row_count    BIGINT NOT NULL,
    -- Set once another attempt has replaced these rows.
    stale        BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (file_id, recording_id)
);
CREATE INDEX file_rows_stale ON file_rows (file_id) WHERE stale = 1;
CREATE INDEX file_rows_by_recording ON file_rows (recording_id);

CREATE TABLE journal (
    id             {serial},
    project_id     TEXT NOT NULL,
    recording_id   TEXT NOT NULL,
    state          TEXT NOT NULL,
    rejection      TEXT,
    event_count    BIGINT NOT NULL,
    actor          TEXT NOT NULL,
    policy_version BIGINT NOT NULL,
    created_at     BIGINT NOT NULL
);
CREATE INDEX journal_by_recording ON journal (recording_id);
