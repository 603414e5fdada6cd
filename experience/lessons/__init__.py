"""A lesson, what decisions do to it, and how it is written and read. Nothing here touches the store."""
