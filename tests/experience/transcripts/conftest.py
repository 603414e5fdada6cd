import json

import pytest

from experience.transcripts import open_trace


@pytest.fixture
def saved(tmp_path):
    """Writes records, or bytes, to a file."""

    def save(content, name="session.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else "".join(f"{json.dumps(r)}\n" for r in content).encode()
        )
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda *records: list(open_trace(saved(records)))
