-- From this version on, `lake_table` may also be 'replay-snapshots', whose files an earlier version would not read.

-- What a file's pages decompress to. 0 for the files of earlier versions.
ALTER TABLE files ADD COLUMN plain_bytes BIGINT NOT NULL DEFAULT 0;
