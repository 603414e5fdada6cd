"""Getting approved lessons to the agent. Hooks import most of this package, so those modules do without attrs."""
