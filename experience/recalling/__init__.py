"""Getting approved lessons to the agent. Hooks import most of this package, so those modules do without attrs."""


class Shelf:
    """Each moment looks among its own postings. These are the first characters of their terms in the index."""

    PROMPT, FAILURE, ACTION = "p", "f", "a"
