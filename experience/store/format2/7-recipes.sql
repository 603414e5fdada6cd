-- What each turn did, redacted: the stuff of recipes. Lists have one item a line.
CREATE TABLE turns (
    key      TEXT NOT NULL UNIQUE,  -- the same wherever the turn is read again
    host     TEXT NOT NULL,
    session  TEXT NOT NULL,
    call     TEXT NOT NULL,         -- its first
    project  TEXT NOT NULL,
    time     REAL NOT NULL,
    calls    INTEGER NOT NULL,
    words    TEXT NOT NULL,         -- short digests of the request's first few words, never the words
    files    TEXT NOT NULL,
    commands TEXT NOT NULL,
    checks   TEXT NOT NULL,
    is_green INTEGER NOT NULL
);
CREATE INDEX turns_by_project ON turns (project, time);
