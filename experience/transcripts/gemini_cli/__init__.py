"""The reader of Gemini CLI's chats."""
