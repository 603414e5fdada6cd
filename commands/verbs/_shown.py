"""Chat cannot ask "is this the text?", so we note which text each chat was shown, and approve no other."""

from contextlib import suppress

from commands.cli.request import Channel, Request
from experience.errors import StoreError
from experience.lessons.lesson import Lesson


def last_shown(request: Request) -> dict[str, str]:
    """The digest of each lesson's text, for those that `review` last listed in this chat."""
    note = request.library.store.note(_key(request)) if request.channel is Channel.CHAT else ""
    return dict(pair.split("=") for pair in note.split())


def set_shown(request: Request, digests: dict[str, str]) -> None:
    if request.channel is Channel.CHAT:
        with suppress(StoreError):  # A read-only store can still be reviewed.
            request.library.store.set_note(_key(request), " ".join(map("=".join, digests.items())))


def note_shown(request: Request, lesson: Lesson) -> None:
    """A listed lesson has been shown again, perhaps with other text."""
    if lesson.id in (digests := last_shown(request)):
        set_shown(request, digests | {lesson.id: lesson.offered_digest})


def forget(request: Request, lessons: list[Lesson]) -> None:
    """The chat has been told what became of these since they were listed."""
    told = {lesson.id for lesson in lessons}
    if told & (digests := last_shown(request)).keys():
        set_shown(request, {listed: digest for listed, digest in digests.items() if listed not in told})


def _key(request: Request) -> str:
    return f"listed in {request.host} {request.session}"
