-- The image's file ends with the boxes that are still unfilled.
ALTER TABLE assets ADD COLUMN has_boxes BIGINT NOT NULL DEFAULT 0;
-- Set while the sanitizer may grant `sanitized`.
ALTER TABLE assets ADD COLUMN may_clear BIGINT NOT NULL DEFAULT 0;
-- The state that follows `sanitizing`, unless the sanitizer clears the image.
ALTER TABLE assets ADD COLUMN next_redaction TEXT;
-- Rises with each reason for the sanitizer to look at the file.
ALTER TABLE assets ADD COLUMN checks_due BIGINT NOT NULL DEFAULT 0;
-- When the image as it was uploaded goes.
ALTER TABLE assets ADD COLUMN raw_expires_at BIGINT;
-- The asset whose rejection covered this one.
ALTER TABLE assets ADD COLUMN rejected_with TEXT;
-- Cleared on its uploader's word, or on none, as earlier releases did. Applying a policy makes it pending.
ALTER TABLE assets ADD COLUMN unseen BIGINT NOT NULL DEFAULT 0;
UPDATE assets SET unseen = 1 WHERE redaction IN ('sanitized', 'reviewed')
    AND NOT EXISTS (SELECT 1 FROM audit WHERE target_id = assets.id AND action = 'approved');
CREATE INDEX assets_to_check ON assets (created_at) WHERE checks_due > 0;
CREATE INDEX assets_by_expiry ON assets (raw_expires_at) WHERE raw_expires_at IS NOT NULL;

-- The subject that the thread was made for, whose its evidence is unless that names another.
ALTER TABLE threads ADD COLUMN subject_hash TEXT;
-- A subject that none of a thread's evidence names came with the thread itself.
UPDATE threads SET subject_hash = (
    SELECT min(s.subject_hash) FROM thread_subjects s WHERE s.thread_id = threads.id
        AND NOT EXISTS (SELECT 1 FROM recordings e WHERE e.thread_id = s.thread_id AND e.subject_hash = s.subject_hash)
        AND NOT EXISTS (SELECT 1 FROM assets e WHERE e.thread_id = s.thread_id AND e.subject_hash = s.subject_hash)
        AND NOT EXISTS (SELECT 1 FROM archives e WHERE e.thread_id = s.thread_id AND e.subject_hash = s.subject_hash)
    HAVING count(*) = 1
) WHERE id IN (SELECT thread_id FROM thread_subjects);

-- Made from `PLAYHEAD_ADMIN_KEY`, and revoked when that setting brings a new secret.
ALTER TABLE access_keys ADD COLUMN from_setting BIGINT NOT NULL DEFAULT 0;

-- Set for the bundle of a subject, whose `thread_id` is empty.
ALTER TABLE exports ADD COLUMN subject_hash TEXT;

-- What must outlast a restore. Each is copied to the object store, at `path`.
CREATE TABLE decisions (
    path       TEXT PRIMARY KEY,
    -- Empty for what belongs to no project.
    project_id TEXT NOT NULL,
    -- A later decision on the same matter outranks an earlier one.
    matter     TEXT NOT NULL,
    sealed     TEXT NOT NULL,
    is_copied  BIGINT NOT NULL,
    -- It is then deleted, here and on the store.
    outranked  BIGINT NOT NULL DEFAULT 0,
    decided_at BIGINT NOT NULL
);
CREATE INDEX decisions_by_matter ON decisions (matter, decided_at);
CREATE INDEX decisions_by_age ON decisions (decided_at);
CREATE INDEX decisions_to_copy ON decisions (decided_at) WHERE is_copied = 0;
CREATE INDEX decisions_to_delete ON decisions (decided_at) WHERE outranked = 1;
