"""The real calls behind a lesson or a problem, read from their transcript and redacted. Nothing of them is stored."""

import json
from collections.abc import Iterable
from datetime import datetime
from itertools import dropwhile, islice

from attrs import frozen

from experience import clock
from experience.lessons.wording import shortened
from experience.store.sightings import Sighting
from experience.transcripts import NotATranscript, open_trace, size_and_time
from gates.output.result import real_result
from gates.output.symptom import excerpt, shows, telling_line
from gates.redaction import hide_paths, redact
from gates.trace import Call, Result, Tool

_MOST_CALLS = 60
_LONGEST_LINE = 240
_LONGEST_TEXT = 1200


@frozen
class ShownCall:
    tool: str
    """Empty for the shell."""
    subject: str
    """The command, the path or the arguments."""
    result: Result
    line: str
    """The line of its output that tells most."""
    output: str


@frozen
class ShownCalls:
    host: str
    time: datetime
    failed: ShownCall
    between: tuple[ShownCall, ...]
    passed: ShownCall | None


class CallReader:
    """Reads within an allowance of bytes. What `known` holds costs nothing, and what is read is added to it."""

    def __init__(self, known: dict[tuple[Sighting, int], ShownCalls | None], allowance: float) -> None:
        self._known, self._allowance = known, allowance

    def first_of(self, sightings: Iterable[Sighting]) -> ShownCalls | None:
        """The calls of the first sighting whose transcript still has them; None too if that is past the allowance."""
        for sighting in sightings:
            size, _ = size_and_time(sighting.path)
            if size and (sighting, size) not in self._known:
                if size > self._allowance:
                    return None
                self._allowance -= size
                self._known[sighting, size] = _read(sighting)
            if found := self._known.get((sighting, size)):
                return found
        return None


def _read(sighting: Sighting) -> ShownCalls | None:
    try:
        trace = open_trace(sighting.path)
        from_failure = dropwhile(lambda call: call.id != sighting.call, (one for one in trace if isinstance(one, Call)))
        calls = []
        for call in islice(from_failure, _MOST_CALLS):
            calls.append(call)
            if sighting.pass_call in (None, call.id):
                break
    except NotATranscript:
        return None
    if not calls:
        return None
    folder, has_pass = trace.session.folder, calls[-1].id == sighting.pass_call
    later = [_shown(call, folder) for call in calls[1:] if has_pass]
    failed = _shown(calls[0], folder, sighting.symptom)
    return ShownCalls(sighting.host, clock.at(sighting.time), failed, tuple(later[:-1]), later[-1] if later else None)


def _shown(call: Call, folder: str, symptom: str = "") -> ShownCall:
    """Texts are redacted whole and cut afterwards, since half a secret no longer looks like one."""
    paths = () if call.tool is Tool.SEARCH else call.paths
    subject = call.command or " ".join(paths) or json.dumps(dict(call.arguments), ensure_ascii=False)
    result = real_result(call)
    is_told = call.command or symptom or result is not Result.OK  # What a read or a search found is no news.
    output = hide_paths(redact(excerpt(redact(call.output))), folder).strip() if is_told else ""
    return ShownCall(
        tool="" if call.command else call.name if call.tool is Tool.OTHER else call.tool,
        subject=shortened(hide_paths(redact(subject), folder).replace("\r\n", "\n").strip(), _LONGEST_TEXT),
        result=result,
        line=shortened(_telling(output, result is Result.OK and not symptom, symptom), _LONGEST_LINE),
        output=_both_ends("\n".join(filter(str.strip, output.split("\n")))),
    )


def _telling(output: str, has_passed: bool, symptom: str) -> str:
    """The last words of a pass, or a failure's error. A known problem's symptom may be ours, and in no line."""
    lines = [line.strip() for line in output.split("\n") if any(map(str.isalnum, line))]
    if has_passed or not lines:
        return lines[-1] if lines else symptom
    line = next((line for line in lines if shows(symptom, line)), "") or telling_line(output).strip() or symptom
    is_a_heading = line.endswith(":") and " " not in line and line != lines[-1]
    return f"{line} {lines[-1]}" if is_a_heading else line


def _both_ends(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}\n[…]\n{text[-half:]}"
