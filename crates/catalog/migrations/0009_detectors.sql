-- The version of the redaction engine's detectors that each thing has passed. Earlier releases had version 1.
ALTER TABLE recordings ADD COLUMN detector_version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE threads ADD COLUMN detector_version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE archives ADD COLUMN detector_version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE applied_policies ADD COLUMN detector_version BIGINT NOT NULL DEFAULT 1;
CREATE INDEX recordings_by_detectors ON recordings (project_id, detector_version);
CREATE INDEX threads_by_detectors ON threads (project_id, detector_version);
CREATE INDEX archives_by_detectors ON archives (project_id, detector_version);

-- Short keyed hashes of the names that redaction removed from a recording, so that a later reply loses them too.
-- Each pass that finds names adds a row.
CREATE TABLE recorded_people (
    recording_id TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
    hashes       TEXT NOT NULL
);
CREATE INDEX recorded_people_by_recording ON recorded_people (recording_id);
