"""The store: one SQLite file in WAL mode. Hooks import `database` alone."""
