"""Which lessons bear on a text. Pure, and quick to import, because every prompt hook loads it."""

INDEX_VERSION = 2
"""Raise it when a lesson would get other terms, another profile or other wording. Each index is then rebuilt."""


class IndexKind:
    """Each moment looks among its own postings. These are the first characters of their terms in the index."""

    PROMPT, FAILURE, ACTION = "p", "f", "a"
