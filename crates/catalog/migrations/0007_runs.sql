-- A run is a recording. Its row is made when it starts, before the recording exists.
CREATE TABLE runs (
    recording_id TEXT PRIMARY KEY,
    on_thread    TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    series_id    TEXT,
    -- Keyed hashes of the plan's parts.
    hashes       TEXT NOT NULL,
    run_ms       BIGINT,
    -- The rest is set each time that the recording is indexed.
    summary      TEXT,
    assertions   TEXT,
    shifts       TEXT,
    fingerprints TEXT
);
CREATE INDEX runs_by_thread ON runs (on_thread);
CREATE INDEX runs_by_series ON runs (series_id) WHERE series_id IS NOT NULL;
