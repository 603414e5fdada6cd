-- Times are ISO 8601 in UTC. Lists and nested values are JSON. No row here is ever deleted.

CREATE TABLE lessons (
    number      INTEGER PRIMARY KEY,  -- the 12 of exp-12
    uid         TEXT NOT NULL UNIQUE,
    status      TEXT NOT NULL,
    origin      TEXT NOT NULL,
    title       TEXT NOT NULL,
    symptom     TEXT NOT NULL,
    steps       TEXT NOT NULL,
    pitfalls    TEXT NOT NULL,
    triggers    TEXT NOT NULL,
    project     TEXT,                 -- NULL is everywhere, as for platform and host
    platform    TEXT,
    host        TEXT,
    pinned      INTEGER NOT NULL,
    archived    INTEGER NOT NULL,
    vetoed      INTEGER NOT NULL,
    sessions    INTEGER NOT NULL,
    helped      INTEGER NOT NULL,
    harmed      INTEGER NOT NULL,
    created     TEXT NOT NULL,
    refreshed   TEXT NOT NULL,
    digest      TEXT,                 -- the fingerprint's hash
    fingerprint TEXT,
    correction  TEXT,
    revision    TEXT,
    concern     TEXT NOT NULL,
    rule_in     TEXT NOT NULL
);
CREATE INDEX lessons_by_digest ON lessons (digest);
CREATE INDEX lessons_by_title ON lessons (title);
CREATE INDEX lessons_by_status ON lessons (status, project);

CREATE TABLE evidence (
    lesson   INTEGER NOT NULL REFERENCES lessons,
    session  TEXT NOT NULL,
    call     TEXT NOT NULL,
    time     TEXT NOT NULL,
    host     TEXT,
    project  TEXT,
    calls    INTEGER NOT NULL,
    steps    TEXT NOT NULL,
    verdicts TEXT NOT NULL,
    PRIMARY KEY (lesson, session, call)
);

-- The audit trail.
CREATE TABLE changes (
    lesson INTEGER REFERENCES lessons,  -- NULL for a change of settings
    time   TEXT NOT NULL,
    actor  TEXT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    before TEXT NOT NULL
);
CREATE INDEX changes_by_lesson ON changes (lesson);
CREATE INDEX changes_by_action ON changes (action, time);

-- Small facts that have no table of their own, such as the candidates last listed in a chat.
CREATE TABLE notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
