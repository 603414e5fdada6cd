"""Which lessons bear on a text. Pure, and quick to import, because every prompt hook loads it."""


class IndexKind:
    """Each moment looks among its own postings. These are the first characters of their terms in the index."""

    PROMPT, FAILURE, ACTION = "p", "f", "a"
