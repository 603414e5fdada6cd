"""Getting approved lessons to the agent. Hooks import this package, so it does without attrs."""
