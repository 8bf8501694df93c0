-- How long a thread stays once it holds no evidence and does not change.
ALTER TABLE retention ADD COLUMN threads_ms BIGINT;

-- When it last got a remark. A note leaves `updated_at` alone, which would give it away.
ALTER TABLE threads ADD COLUMN remarked_at BIGINT NOT NULL DEFAULT 0;
UPDATE threads SET remarked_at = (SELECT max(created_at) FROM remarks WHERE thread_id = threads.id)
    WHERE id IN (SELECT thread_id FROM remarks);
