import hashlib

from gates.digest import digest_of


def test_a_digest_is_the_start_of_the_sha256():
    whole = hashlib.sha256(b"pytest").hexdigest()

    assert (digest_of(b"pytest"), digest_of(b"pytest", digits=24)) == (whole[:16], whole[:24])
