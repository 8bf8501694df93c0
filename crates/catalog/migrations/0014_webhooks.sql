CREATE TABLE webhooks (
    id           TEXT PRIMARY KEY,
    -- Null for every project.
    project_id   TEXT REFERENCES projects (id),
    -- Its URL and its signing secret, sealed.
    target       TEXT NOT NULL,
    origin       TEXT NOT NULL,
    format       TEXT NOT NULL,
    events       TEXT NOT NULL,
    author       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    -- Nothing is sent before this: a process is sending, or the target has failed.
    paused_until BIGINT NOT NULL DEFAULT 0,
    -- Rounds in a row in which the target took nothing.
    failures     BIGINT NOT NULL DEFAULT 0,
    last_failure TEXT,
    delivered_at BIGINT,
    given_up     BIGINT NOT NULL DEFAULT 0
);

-- A notice that a webhook has not taken yet. It is added in the transaction of what it tells.
CREATE TABLE deliveries (
    webhook_id   TEXT NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
    id           TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    -- An erasure of either takes the notice along.
    thread_id    TEXT,
    recording_id TEXT,
    notice       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    due_at       BIGINT NOT NULL,
    tries        BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (webhook_id, id)
);
CREATE INDEX deliveries_by_turn ON deliveries (webhook_id, due_at, id);
CREATE INDEX deliveries_by_age ON deliveries (created_at);
CREATE INDEX deliveries_by_thread ON deliveries (thread_id) WHERE thread_id IS NOT NULL;
CREATE INDEX deliveries_by_recording ON deliveries (recording_id) WHERE recording_id IS NOT NULL;

-- The error groups that a project has seen, by keyed hash.
CREATE TABLE error_groups (
    project_id TEXT NOT NULL,
    hash       TEXT NOT NULL,
    -- To within a day.
    seen_at    BIGINT NOT NULL,
    PRIMARY KEY (project_id, hash)
);
CREATE INDEX error_groups_by_age ON error_groups (seen_at);
