"""The reader of Codex's rollouts."""
