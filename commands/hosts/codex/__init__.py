"""Codex: hooks, a skill and our MCP server in the user's configuration."""
