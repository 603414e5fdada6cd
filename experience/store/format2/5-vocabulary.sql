-- JSON: how often the project's recent prompts used each term. Only terms of indexed lessons are counted.
ALTER TABLE last_turns ADD COLUMN vocabulary TEXT NOT NULL DEFAULT '{}';
