"""pi: a JavaScript extension in its `extensions` folder."""
