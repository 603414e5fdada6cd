"""The ways in: terminal, chat, hooks, MCP and the review page. They hold no rules."""
