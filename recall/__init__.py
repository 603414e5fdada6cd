"""Which lessons bear on a text. Pure, and quick to import, because every prompt hook loads it."""

_INDEX_RULES = 3
"""Raise it when a lesson would get other terms, another profile or other wording. Each index is then rebuilt."""

INDEX_VERSION: str
"""Our rules and the stemmer's, since a new release of Snowball stems some words differently."""


class IndexKind:
    """The first character of a term in the index, by which each moment looks only among its own postings."""

    PROMPT, FAILURE, ACTION = "p", "f", "a"


def __getattr__(name: str) -> str:
    """`INDEX_VERSION`, worked out on demand so that a hook that opens no store loads no stemmer."""
    if name != "INDEX_VERSION":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from recall.text import snowball

    return f"{_INDEX_RULES} with Snowball {snowball.VERSION}"
