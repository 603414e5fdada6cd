-- The version of the rules that made each row of the recall index. Hooks pass over the rows of any other.
ALTER TABLE recallable ADD COLUMN version TEXT NOT NULL DEFAULT '1';
