"""The reader of OpenCode's sessions."""
