-- Which lesson each file in a project's .experience/lessons stands for, and what the file said when last read.
CREATE TABLE shared_files (
    project  TEXT NOT NULL,
    identity TEXT NOT NULL,  -- the id in its front matter
    scope    TEXT NOT NULL,  -- its kind, platform and host: a file that changes them is another lesson
    name     TEXT NOT NULL,
    lesson   INTEGER NOT NULL REFERENCES lessons,
    seen     TEXT NOT NULL,  -- the digest of its text, or "superseded" or "removed"
    PRIMARY KEY (project, identity, scope)
) WITHOUT ROWID;
