-- Hashes of the lines of corrections.md that we wrote or took in, so that none is taken in twice.
CREATE TABLE correction_lines (
    key TEXT PRIMARY KEY
) WITHOUT ROWID;

-- Each file's size and time when it was last read, so that an unchanged one is not read again.
CREATE TABLE correction_files (
    path       TEXT PRIMARY KEY,
    signature  TEXT NOT NULL,
    unreadable TEXT NOT NULL  -- JSON: [line number, reason] for each line that could not be read
) WITHOUT ROWID;

CREATE INDEX corrections_by_time ON lessons (created, json_extract(correction, '$.corrected_response'))
    WHERE correction IS NOT NULL;
