-- How far each transcript has been read. Offsets are bytes in the file.
CREATE TABLE cursors (
    path    BLOB PRIMARY KEY,
    resume  INTEGER NOT NULL,  -- where to start again, so as to rebuild what was still open
    read    INTEGER NOT NULL,  -- all before this has been judged
    stamp   TEXT NOT NULL,     -- tells whether the file still holds what was read
    behind  INTEGER NOT NULL,  -- 1 if time ran out before the end
    updated REAL NOT NULL      -- seconds since the epoch
) WITHOUT ROWID;
CREATE INDEX cursors_behind ON cursors (updated) WHERE behind;

-- The root session for which a session counts, under each name that it shares with its forks.
CREATE TABLE roots (
    name TEXT PRIMARY KEY,
    root TEXT NOT NULL
) WITHOUT ROWID;

-- Every episode that was judged, redacted. A deferred one holds all that its lesson will need.
CREATE TABLE episodes (
    key         TEXT NOT NULL UNIQUE,  -- the same wherever the episode is read again
    path        TEXT NOT NULL,
    host        TEXT NOT NULL,
    session     TEXT NOT NULL,
    project     TEXT NOT NULL,
    folder      TEXT NOT NULL,
    platform    TEXT,
    time        REAL NOT NULL,
    fail_call   TEXT NOT NULL,
    pass_call   TEXT,
    calls       INTEGER NOT NULL,
    title       TEXT NOT NULL,
    symptom     TEXT NOT NULL,
    steps       TEXT NOT NULL,
    pitfalls    TEXT NOT NULL,
    fingerprint TEXT,
    host_only   INTEGER NOT NULL,
    verdicts    TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    lesson      INTEGER REFERENCES lessons
);
CREATE INDEX episodes_by_outcome ON episodes (outcome);
