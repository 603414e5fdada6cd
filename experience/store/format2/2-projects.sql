-- Rows everywhere keep the project name under which they were filed. These tables say which names go together.

-- Each copy of a repository that was seen on this machine, and each folder that was already gone.
CREATE TABLE checkouts (
    name         TEXT PRIMARY KEY,  -- its folder, numbered if another repository was there before
    folder       TEXT NOT NULL,
    remote       TEXT NOT NULL,
    seen         INTEGER NOT NULL DEFAULT 0,  -- 1 if it was read from the disk, and is not known to have moved
    created      INTEGER,                     -- with the inode, its birthmark
    inode        TEXT NOT NULL DEFAULT '',
    first_commit TEXT NOT NULL DEFAULT ''
);
CREATE INDEX checkouts_by_folder ON checkouts (folder);
CREATE INDEX checkouts_by_remote ON checkouts (remote);

-- What is filed under `alias` applies to `name`; with `holds` 0, a person has said that it does not.
CREATE TABLE aliases (
    name  TEXT,
    alias TEXT,
    holds INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (name, alias)
) WITHOUT ROWID;

-- Worktrees, and the folders that are kept for them. The row outlasts the folder.
CREATE TABLE worktrees (
    folder   TEXT PRIMARY KEY,
    checkout TEXT NOT NULL
) WITHOUT ROWID;

-- Format 1 noted each episode's folder beside its project, which tells the remotes that a folder has had.
INSERT INTO checkouts (name, folder, remote)
    SELECT folder, folder, iif(project = folder, '', project)
    FROM (SELECT folder, project, max(time) FROM episodes WHERE folder != '' GROUP BY folder);
INSERT INTO aliases (name, alias)
    SELECT DISTINCT name, project FROM episodes JOIN checkouts USING (folder) WHERE project NOT IN (name, remote);
INSERT OR IGNORE INTO checkouts (name, folder, remote)
    SELECT DISTINCT project, project, '' FROM lessons WHERE project GLOB '/*' OR project GLOB '?:*';
