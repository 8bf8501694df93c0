-- A browser that has signed in. It ends with its key.
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    key_id     TEXT NOT NULL REFERENCES access_keys (id),
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_key ON sessions (key_id, expires_at);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- A link that reads one thread. Revoking it deletes its row.
CREATE TABLE shares (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    project_id TEXT NOT NULL,
    thread_id  TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    author_id  TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX shares_by_thread ON shares (thread_id);
