ALTER TABLE lessons ADD COLUMN held TEXT NOT NULL DEFAULT '';

ALTER TABLE evidence ADD COLUMN command TEXT NOT NULL DEFAULT '';
ALTER TABLE evidence ADD COLUMN remedy TEXT;

ALTER TABLE episodes ADD COLUMN command TEXT NOT NULL DEFAULT '';
ALTER TABLE episodes ADD COLUMN remedy TEXT;

-- The digests that each lesson stands for: its fingerprint's, and that one's aliases.
CREATE TABLE lesson_problems (
    problem TEXT,
    lesson  INTEGER,
    PRIMARY KEY (problem, lesson)
) WITHOUT ROWID;

-- Failed calls of any tool, mended or not, redacted. Times are seconds since the epoch.
CREATE TABLE failures (
    key       TEXT NOT NULL UNIQUE,  -- the same wherever the call is read again
    host      TEXT NOT NULL,
    session   TEXT NOT NULL,
    call      TEXT NOT NULL,
    path      TEXT NOT NULL,
    project   TEXT NOT NULL,
    platform  TEXT,
    time      REAL NOT NULL,
    problem   TEXT NOT NULL,         -- its digest
    kind      TEXT NOT NULL,         -- a known problem's name, or a cause
    statement TEXT NOT NULL,         -- empty for what no fact would prevent, which is never an open problem
    symptom   TEXT NOT NULL,         -- empty for a slip or an ordinary bug, which is only counted
    command   TEXT NOT NULL,         -- its shape
    lasts     INTEGER NOT NULL,
    is_gone   INTEGER NOT NULL       -- 1 if the program or task that it calls does not exist
);
CREATE INDEX failures_by_problem ON failures (problem);
CREATE INDEX failures_gone ON failures (command) WHERE is_gone;

-- The shapes of the commands that passed in each session: evidence against a lesson or a stop.
CREATE TABLE passes (
    command  TEXT NOT NULL,
    session  TEXT NOT NULL,
    project  TEXT NOT NULL,
    platform TEXT,
    calls    INTEGER NOT NULL,
    time     REAL NOT NULL,  -- of the last
    UNIQUE (command, session)
);
CREATE INDEX evidence_by_command ON evidence (command) WHERE command != '';
CREATE INDEX evidence_by_call ON evidence (call);
CREATE INDEX lessons_by_symptom ON lessons (symptom);
