"""Claude Code: a plugin with hooks, skills and our MCP server."""
