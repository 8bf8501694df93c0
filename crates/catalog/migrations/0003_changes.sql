-- The row's place in the stream of changes. It is given after the commit, since ids commit out of order.
ALTER TABLE journal ADD COLUMN position BIGINT;
-- Set where the recording had been indexed before.
ALTER TABLE journal ADD COLUMN replaces BIGINT NOT NULL DEFAULT 0;
UPDATE journal SET replaces = 1 WHERE state = 'indexed' AND EXISTS (
    SELECT 1 FROM journal earlier
    WHERE earlier.recording_id = journal.recording_id AND earlier.state = 'indexed' AND earlier.id < journal.id
);
CREATE UNIQUE INDEX journal_by_position ON journal (position) WHERE position IS NOT NULL;
CREATE INDEX journal_unnumbered ON journal (id) WHERE position IS NULL AND state NOT IN ('pending', 'sanitized');
CREATE INDEX journal_by_age ON journal (created_at);

-- One row. Whoever numbers changes locks it.
CREATE TABLE relay (
    numbered    BIGINT NOT NULL,
    -- How far the lifecycle topic has them, and which process copies them there.
    published   BIGINT NOT NULL,
    publisher   TEXT NOT NULL,
    lease_until BIGINT NOT NULL
);
INSERT INTO relay VALUES (0, 0, '', 0);
