-- A session has a thread from its start, which is listed once somebody comments on it or shares it.
ALTER TABLE threads ADD COLUMN session_id TEXT;
ALTER TABLE threads ADD COLUMN is_listed BIGINT NOT NULL DEFAULT 1;
CREATE INDEX threads_listed ON threads (project_id, created_at) WHERE is_listed = 1;
CREATE INDEX threads_unlisted ON threads (project_id, created_at) WHERE is_listed = 0;

-- Visitors' sessions. Those of the table `sessions` are sign-ins.
CREATE TABLE recorded_sessions (
    id                TEXT PRIMARY KEY REFERENCES threads (id),
    project_id        TEXT NOT NULL,
    created_at        BIGINT NOT NULL,
    -- When ingest last took its key. It does so every few minutes while segments come.
    heard_at          BIGINT NOT NULL,
    cuts              BIGINT NOT NULL DEFAULT 0,
    flushes_asked     BIGINT NOT NULL DEFAULT 0,
    flushes_done      BIGINT NOT NULL DEFAULT 0,
    -- Rises with each change of what the redaction engine knows, and of the privacy.
    knowledge_version BIGINT NOT NULL DEFAULT 0,
    privacy           TEXT
);
CREATE INDEX recorded_sessions_by_project ON recorded_sessions (project_id, created_at, id);
CREATE INDEX recorded_sessions_by_age ON recorded_sessions (created_at, id);

-- The data key of a session's segments, and the raw content that is sealed under it here. The row goes when the session ends.
CREATE TABLE session_keys (
    id            TEXT PRIMARY KEY,
    thread_id     TEXT NOT NULL UNIQUE REFERENCES recorded_sessions (id),
    master_key_id TEXT NOT NULL,
    wrapped_key   TEXT NOT NULL,
    attributes    TEXT,
    knowledge     TEXT
);

CREATE TABLE session_tabs (
    id        TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES recorded_sessions (id),
    tab_id    TEXT NOT NULL,
    -- Which segments have been cut, and how the tab's clock stands.
    progress  TEXT NOT NULL,
    -- The blob of its page as the last cut left it.
    page_id   TEXT
);
CREATE INDEX session_tabs_by_thread ON session_tabs (thread_id);

ALTER TABLE recordings ADD COLUMN session_id TEXT;
ALTER TABLE recordings ADD COLUMN tab_id TEXT;
ALTER TABLE recordings ADD COLUMN first_index BIGINT;
ALTER TABLE recordings ADD COLUMN last_index BIGINT;
ALTER TABLE recordings ADD COLUMN has_page BIGINT;
ALTER TABLE recordings ADD COLUMN ended_at BIGINT;
-- Above 0, no read shows it until it has passed this version of its session's knowledge.
ALTER TABLE recordings ADD COLUMN knowledge_due BIGINT NOT NULL DEFAULT 0;
-- The version that its next attempt has passed.
ALTER TABLE recordings ADD COLUMN next_knowledge BIGINT NOT NULL DEFAULT 0;
CREATE INDEX recordings_withheld ON recordings (created_at) WHERE knowledge_due > 0;

CREATE TABLE recorders (
    project_id TEXT PRIMARY KEY REFERENCES projects (id),
    settings   TEXT NOT NULL
);

CREATE TABLE refusals (
    project_id TEXT NOT NULL,
    cause      TEXT NOT NULL,
    total      BIGINT NOT NULL,
    last_at    BIGINT NOT NULL,
    PRIMARY KEY (project_id, cause)
);
