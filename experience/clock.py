"""Times are whole seconds in UTC, written as ISO 8601."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

_replayed: ContextVar[datetime | None] = ContextVar("replayed", default=None)


def now() -> datetime:
    return _replayed.get() or datetime.now(UTC).replace(microsecond=0)


@contextmanager
def set_to(epoch: float) -> Iterator[None]:
    """Within the block, `now` is a recorded session's time."""
    token = _replayed.set(datetime.fromtimestamp(int(epoch), UTC))
    try:
        yield
    finally:
        _replayed.reset(token)


def at(epoch: float) -> datetime:
    """A time from a transcript. One that is missing, or in the future, reads as now."""
    return datetime.fromtimestamp(int(epoch), UTC) if 0 < epoch < now().timestamp() else now()


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def parse(text: str) -> datetime:
    """Any ISO 8601 spelling, also with slashes in the date. Without a zone it is UTC."""
    time = datetime.fromisoformat(text.strip().upper().replace("/", "-"))
    return time.replace(tzinfo=time.tzinfo or UTC, microsecond=0).astimezone(UTC)


def days_between(earlier: datetime, later: datetime) -> float:
    return (later - earlier) / timedelta(days=1)
