"""Transcripts as tables in DuckDB."""
