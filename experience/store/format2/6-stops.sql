ALTER TABLE lessons ADD COLUMN stop TEXT;
CREATE INDEX lessons_that_stop ON lessons (number) WHERE stop NOTNULL;

-- The stops of recallable lessons, for the hook that runs before a tool.
CREATE TABLE stops (
    lesson  INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    cue     TEXT NOT NULL,  -- in lower case: a line that does not hold it cannot match
    once    INTEGER NOT NULL,
    armed   INTEGER NOT NULL,
    remedy  TEXT NOT NULL   -- what the reason's first line advises
);
CREATE INDEX stops_by_lesson ON stops (lesson);

-- A person can lift a stop for one session.
CREATE TABLE lifted_stops (
    session TEXT,
    lesson  INTEGER,
    PRIMARY KEY (session, lesson)
) WITHOUT ROWID;
