"""The way from a failure to its fix, step by step, with the agent's remarks where it made them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from experience.articles import page
from experience.articles.drafting import excerpts
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import CardRole
from experience.articles.records import Located
from gates.output.result import real_result
from gates.output.symptom import symptom_of
from gates.shell import roles
from gates.shell.runs import runs_of
from gates.trace import Call, Result, Speaker, Tool

_MOST_STEPS = 9
_MOST_REMARKS = 3
_SHORTEST_REMARK = 40
_SHORT_OUTPUT = 120
_PAGERS = ("cat", "head", "nl", "sed", "tail")
_PLUMBING = re.compile(r"^cd \.(?: && |; |\n)| 2>&1| 2>/dev/null|\\\n")


def retold(case: Case, exhibits: Exhibits, words: Wording) -> str:
    """The section's text; empty if the fix came straight after the failure."""
    told = [*_steps(case, exhibits, words), *_remarks(case, exhibits)]
    lines = [line for _, line in sorted(told, key=lambda each: each[0])]
    runs = groupby(lines, key=lambda line: line.startswith("- "))
    return "\n\n".join(("\n" if is_list else "\n\n").join(run) for is_list, run in runs)


def _steps(case: Case, exhibits: Exhibits, words: Wording) -> list[tuple[int, str]]:
    """Of a long search, the start and the end tell most."""
    steps = []
    for tool, run in groupby(case.search, key=_tool):
        alike = list(run)
        if tool is Tool.SHELL:
            steps += [(item.position, _command(item, case, exhibits, words)) for item in alike]
        elif tool in (Tool.READ, Tool.SEARCH, Tool.EDIT) and (things := _things(alike, exhibits)):
            step = words(f"diagnosis.{tool}", things=words.listed(things), line=exhibits.record(alike[0]).line)
            steps.append((alike[0].position, step))
    if len(steps) > _MOST_STEPS:
        half = _MOST_STEPS // 2
        steps[half:-half] = [(steps[half][0], words("diagnosis.more", count=len(steps) - 2 * half))]
    return [(position, f"- {step}") for position, step in steps]


def _tool(item: Located) -> Tool | None:
    call = item.entry
    if not isinstance(call, Call) or not (call.result is Result.OK or (call.command and call.result is Result.FAILED)):
        return None
    return Tool.READ if _printed_files(call) else call.tool


def _printed_files(call: Call) -> list[str]:
    """A host without a tool for reading files pages through them in the shell."""
    runs = runs_of(call)
    is_reading = not call.purpose and all(run.program in _PAGERS and run.role is roles.Role.LOOK for run in runs)
    names = [name for run in runs if not run.piped for name in run.invocation.operands[-1:]]
    return names if is_reading and real_result(call) is Result.OK else []


def _things(items: Sequence[Located], exhibits: Exhibits) -> list[str]:
    names: list[object] = []
    for call in (item.entry for item in items if isinstance(item.entry, Call)):
        files = call.paths or [edit.path for edit in call.edits] or _printed_files(call)
        names += [call.arguments.get("pattern")] if call.tool is Tool.SEARCH else files
    return list(dict.fromkeys(exhibits.code(name) for name in names if name and isinstance(name, str)))


def _command(item: Located, case: Case, exhibits: Exhibits, words: Wording) -> str:
    assert isinstance(item.entry, Call)
    command, output = exhibits.exchange(item)
    purpose = excerpts.shortened(exhibits.clean(item.entry.purpose), _SHORT_OUTPUT).rstrip(".。")
    purpose = "" if item.entry.escalation else purpose  # There it is a plea to the user for permission.
    step = words(
        "diagnosis.purpose" if purpose else "diagnosis.shell",
        purpose=page.unquoted(purpose),
        command=exhibits.code(_PLUMBING.sub("", command).replace("\n", "; ")),
        line=exhibits.record(item).line,
    )
    output = output.strip()
    if any(attempt.setback is item for attempt in case.attempts):
        return words.paragraph(step, words("diagnosis.same"))
    if real_result(item.entry) is Result.FAILED or output.lower().startswith(("error", "fatal")):
        error = excerpts.complaint_in(output, symptom_of(output), command)
        return words.paragraph(step, error and words("diagnosis.failed", output=exhibits.code(error, _SHORT_OUTPUT)))
    if not output or "\n" in output or len(output) > _SHORT_OUTPUT:
        return step
    return words.paragraph(step, words("diagnosis.printed", output=exhibits.code(output, _SHORT_OUTPUT)))


def _remarks(case: Case, exhibits: Exhibits) -> Iterator[tuple[int, str]]:
    """The explanation is kept for the root cause, and a person's doubts for the key failures."""
    elsewhere = [case.explanation, *(attempt.setback for attempt in case.attempts)]
    said = [item for item in case.search if not isinstance(item.entry, Call)]
    quotes = [
        (item, excerpts.of_remark(exhibits.record(item).text, whole=bool(item.said_by(Speaker.PERSON))))
        for item in said
        if item not in elsewhere
    ]
    for item, quote in [each for each in quotes if len(each[1].encode()) >= _SHORTEST_REMARK][-_MOST_REMARKS:]:
        yield item.position, f"[{exhibits.card(CardRole.CONTEXT, item, quote)}]"
