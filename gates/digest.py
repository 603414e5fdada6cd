"""Short names for content."""

import sys
from importlib import import_module

try:  # As `random` does it: hashlib loads OpenSSL, which takes a stop hook longer than all its hashing.
    _sha256 = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    _sha256 = import_module("hashlib").sha256


def digest_of(content: bytes, digits: int = 16) -> str:
    """The start of its SHA-256, in hexadecimal."""
    return str(_sha256(content).hexdigest()[:digits])
