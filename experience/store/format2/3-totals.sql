-- What `pruning` has taken out of a table: how many of a project's rows had each value in a column.
CREATE TABLE totals (
    measure TEXT,  -- such as injections.outcome
    project TEXT,
    value,
    times   INTEGER NOT NULL,
    PRIMARY KEY (measure, project, value)
) WITHOUT ROWID;

-- Where a pruned injection went to a session that is among its lesson's evidence.
CREATE TABLE evidence_given (
    lesson  INTEGER,
    session TEXT,
    PRIMARY KEY (lesson, session)
) WITHOUT ROWID;
