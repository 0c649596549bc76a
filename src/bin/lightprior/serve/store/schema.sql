-- Version 1 of the server's database. Times are seconds since 1970, by the server's clock.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    -- It ends up in a file name, and some file systems ignore case.
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    secret_sha256 BLOB NOT NULL,
    study TEXT NOT NULL,
    participant TEXT NOT NULL,
    -- A JSON array of column names. It only ever grows at its end.
    columns TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    session INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    started_at_s INTEGER NOT NULL DEFAULT (unixepoch()),
    updated_at_s INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (run, session)
) STRICT, WITHOUT ROWID;

CREATE TABLE trials (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    session INTEGER NOT NULL,
    trial INTEGER NOT NULL,
    -- A JSON array of the cells as they were sent, in the order of the run's columns.
    cells TEXT NOT NULL,
    UNIQUE (run, session, trial)
) STRICT;

CREATE TABLE classes (
    code TEXT PRIMARY KEY COLLATE NOCASE,
    open INTEGER NOT NULL DEFAULT 1,
    opened_at_s INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

CREATE TABLE class_results (
    -- The order of arrival.
    id INTEGER PRIMARY KEY,
    class TEXT NOT NULL COLLATE NOCASE REFERENCES classes ON DELETE CASCADE,
    secret_sha256 BLOB NOT NULL,
    result_code TEXT NOT NULL,
    UNIQUE (class, secret_sha256)
) STRICT;

CREATE INDEX class_results_in_order ON class_results (class, id, result_code);

PRAGMA user_version = 1;
