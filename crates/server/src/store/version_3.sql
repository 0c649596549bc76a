-- From version 2 to version 3.

-- How many rows `erased_runs` had when the files were last rewritten. While it has more, the bytes
-- of an erased run may still be on disk.
ALTER TABLE collection ADD COLUMN scrubbed_runs INTEGER NOT NULL DEFAULT 0;
-- The study file that the server was last given.
ALTER TABLE collection ADD COLUMN study TEXT;

PRAGMA user_version = 3;
