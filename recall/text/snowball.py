"""Snowball's English stemmer: in C where there are wheels of it, and otherwise in Python, which is slower to load."""

import sys

if sys.version_info < (3, 15):
    import Stemmer

    VERSION = str(Stemmer.version())

    def english(word: str) -> str:
        return str(Stemmer.Stemmer("english", 0).stemWord(word))  # One for each word, as threads cannot share one.

else:
    import snowballstemmer

    VERSION = "3.2"  # The package does not say, so pyproject.toml holds it to this.

    def english(word: str) -> str:
        return str(snowballstemmer.stemmer("english").stemWord(word))
