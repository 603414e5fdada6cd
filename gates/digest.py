"""Short names for content."""

import hashlib


def digest_of(content: bytes, digits: int = 16) -> str:
    """The start of its SHA-256, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()[:digits]
