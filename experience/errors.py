"""Failures that we expect. Their message is for the person: what happened, and what to do next."""


class ExperienceError(Exception):
    """Bad input, or a refusal."""


class StoreError(ExperienceError):
    """The store cannot be opened, read or written."""


def suggestion(wrong: str, known: list[str]) -> str:
    """` Did you mean X?` for the known name nearest to a mistyped one, or nothing."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in known}
    nearest = get_close_matches(wrong.lower(), spellings, n=1)
    return f" Did you mean {spellings[nearest[0]]}?" if nearest else ""
