"""DeepSeek Harness: a Cordis plugin, `plugin.mjs`, forwards its events to the hook."""
