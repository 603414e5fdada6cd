"""Which lessons bear on a text. Pure, and quick to import, because every prompt hook loads it."""
