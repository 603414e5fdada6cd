-- All that a hook can inject: the approved text of recallable lessons. Times here are seconds since the epoch.
CREATE TABLE recallable (
    lesson     INTEGER PRIMARY KEY,
    status     TEXT NOT NULL,
    project    TEXT,
    platform   TEXT,
    host       TEXT,
    rule_in    TEXT NOT NULL,
    correction INTEGER NOT NULL,
    pinned     INTEGER NOT NULL,
    sessions   INTEGER NOT NULL,
    helped     INTEGER NOT NULL,
    harmed     INTEGER NOT NULL,
    refreshed  REAL NOT NULL,
    source     TEXT NOT NULL,  -- a hash of the text that the columns below were made from
    title      TEXT NOT NULL,
    line       TEXT NOT NULL,
    text       TEXT NOT NULL,
    profile    TEXT NOT NULL,
    filed      TEXT NOT NULL   -- JSON: its terms in `postings`
);
CREATE INDEX recallable_first ON recallable (correction, sessions);

-- The lessons under each term. A term's first character says which moment looks it up.
CREATE TABLE postings (
    term   TEXT,
    lesson INTEGER,
    weight REAL NOT NULL,
    PRIMARY KEY (term, lesson)
) WITHOUT ROWID;

CREATE TABLE posting_counts (
    term    TEXT PRIMARY KEY,
    lessons INTEGER NOT NULL
) WITHOUT ROWID;

-- Search, over lessons of every status. Our own tokenizer has already made the terms; the rowid is the lesson.
CREATE VIRTUAL TABLE search USING fts5 (title, body, tokenize = "ascii tokenchars '-_.+'");

CREATE TABLE injections (
    id             INTEGER PRIMARY KEY,
    lesson         INTEGER NOT NULL,
    time           REAL NOT NULL,
    moment         TEXT NOT NULL,  -- prompt, failure, briefing or action
    host           TEXT NOT NULL,
    session        TEXT NOT NULL,
    agent          TEXT NOT NULL,
    call           TEXT NOT NULL,
    project        TEXT NOT NULL,
    transcript     TEXT NOT NULL,
    score          REAL NOT NULL,
    characters     INTEGER NOT NULL,           -- with its share of the frame
    in_context     INTEGER NOT NULL DEFAULT 1, -- 0 after a compaction
    outcome        TEXT,                       -- helped, harmed or unused, once judged
    calls_to_green INTEGER,
    followed_from  INTEGER                     -- the offset in the transcript of the calls that came after it
);
CREATE INDEX injections_by_session ON injections (session);

-- What recall made of each project's latest prompt. The prompt itself is not kept.
CREATE TABLE last_turns (
    project    TEXT PRIMARY KEY,
    time       REAL NOT NULL,
    host       TEXT NOT NULL,
    session    TEXT NOT NULL,
    transcript TEXT NOT NULL,
    findings   TEXT NOT NULL  -- JSON: [lesson, score, the lesson's terms that matched, fate, reason]
) WITHOUT ROWID;
