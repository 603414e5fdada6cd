"""OpenCode: a JavaScript plugin in its `plugins` folder."""
