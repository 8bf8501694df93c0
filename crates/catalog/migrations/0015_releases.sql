-- What many recordings or releases have in common, stored once for each project. Its blob has no thread.
CREATE TABLE shared_files (
    hash       TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    blob_id    TEXT NOT NULL
);

-- A shared file goes with the last of its uses.
CREATE TABLE shared_file_uses (
    -- A recording and one of its attempts, or a release and one upload to it.
    user_id    TEXT NOT NULL,
    part_id    TEXT NOT NULL,
    hash       TEXT NOT NULL,
    project_id TEXT NOT NULL,
    PRIMARY KEY (user_id, part_id, hash)
);
CREATE INDEX shared_file_uses_by_hash ON shared_file_uses (hash);

CREATE TABLE releases (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX releases_by_project ON releases (project_id, created_at);

CREATE TABLE release_files (
    release_id   TEXT NOT NULL,
    -- A keyed hash of the address or the debug id by which it is found. A source map may have a row for each.
    lookup       TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    kind         TEXT NOT NULL,
    upload_id    TEXT NOT NULL,
    hash         TEXT NOT NULL,
    sources_hash TEXT,
    uploaded_at  BIGINT NOT NULL,
    -- Recordings may still lack this source map. At most one row of a lookup has it.
    is_due       BIGINT NOT NULL,
    PRIMARY KEY (release_id, lookup)
);
CREATE INDEX release_files_by_lookup ON release_files (lookup);
CREATE INDEX release_files_due ON release_files (uploaded_at) WHERE is_due = 1;

-- The source maps that a recording's errors call for, and the one that its rows were made with, or ''.
CREATE TABLE wanted_maps (
    recording_id TEXT NOT NULL,
    lookup       TEXT NOT NULL,
    used_hash    TEXT NOT NULL,
    PRIMARY KEY (recording_id, lookup)
);
CREATE INDEX wanted_maps_by_lookup ON wanted_maps (lookup, used_hash);

CREATE TABLE resolved_errors (
    project_id  TEXT NOT NULL,
    -- A keyed hash of the group.
    hash        TEXT NOT NULL,
    resolved_at BIGINT NOT NULL,
    PRIMARY KEY (project_id, hash)
);

ALTER TABLE projects ADD COLUMN trace_link TEXT;
