"""Gemini CLI: an extension with command hooks."""
