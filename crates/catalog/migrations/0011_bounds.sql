-- How long a thread stays once it holds no evidence and does not change.
ALTER TABLE retention ADD COLUMN threads_ms BIGINT;
