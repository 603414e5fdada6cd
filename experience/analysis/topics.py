"""What a short text is about, for telling whether two are about the same thing."""

from recall.tokens import is_filler, terms, words


def topic_of(text: str) -> frozenset[str]:
    return frozenset(terms(word)[0] for word in words(text) if not is_filler(word))
