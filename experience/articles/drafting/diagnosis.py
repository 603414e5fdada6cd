"""The way from a failure to its fix, step by step, with the agent's remarks where it made them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from experience.articles import page
from experience.articles.drafting import excerpts
from experience.articles.drafting.case import Case
from experience.articles.drafting.exhibits import Exhibits
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import Role
from experience.articles.records import Located
from gates.results import real_result
from gates.symptom import telling_line
from gates.trace import Call, Result, Speaker, Tool

_MOST_STEPS = 9
_MOST_REMARKS = 3
_SHORTEST_REMARK = 30
_SHORT_OUTPUT = 120


def retold(case: Case, exhibits: Exhibits, words: Wording) -> str:
    told = [*_steps(case, exhibits, words), *_remarks(case, exhibits)]
    if not told:
        return words("diagnosis.reasoned" if case.explanation else "diagnosis.none")
    lines = [line for _, line in sorted(told, key=lambda each: each[0])]
    runs = groupby(lines, key=lambda line: line.startswith("- "))
    return "\n\n".join([words("diagnosis.lead"), *(("\n" if is_list else "\n\n").join(run) for is_list, run in runs)])


def _steps(case: Case, exhibits: Exhibits, words: Wording) -> list[tuple[int, str]]:
    """Calls up to the last action. Of a long search, the start and the end tell most."""
    end = max(item.position for item in case.actions)
    left_out = {item.at for item in case.actions}
    items = [item for item in case.trail if item.position < end and item.at not in left_out]
    steps = []
    for tool, run in groupby(items, key=_tool):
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
    happened = isinstance(call, Call) and (call.result is Result.OK or (call.command and call.result is Result.FAILED))
    return call.tool if happened and isinstance(call, Call) else None


def _things(items: Sequence[Located], exhibits: Exhibits) -> list[str]:
    calls = [item.entry for item in items if isinstance(item.entry, Call)]
    named = [
        (call.arguments.get("pattern"),) if call.tool is Tool.SEARCH else call.paths or [edit.path for edit in call.edits]
        for call in calls
    ]
    return list(dict.fromkeys(exhibits.code(name) for names in named for name in names if name and isinstance(name, str)))


def _command(item: Located, case: Case, exhibits: Exhibits, words: Wording) -> str:
    assert isinstance(item.entry, Call)
    command, output = exhibits.exchange(item)
    purpose = excerpts.shortened(exhibits.clean(item.entry.purpose), _SHORT_OUTPUT).rstrip(".。")
    step = words(
        "diagnosis.purpose" if purpose else "diagnosis.shell",
        purpose=page.unquoted(purpose),
        command=exhibits.code(command),
        line=exhibits.record(item).line,
    )
    output = output.strip()
    if any(attempt.setback is item for attempt in case.attempts):
        return words.paragraph(step, words("diagnosis.same"))
    if real_result(item.entry) is Result.FAILED:
        error = telling_line(output)
        return words.paragraph(step, error and words("diagnosis.failed", output=exhibits.code(error)))
    if output.lower().startswith(("error", "fatal")):
        output = output.partition("\n")[0]
    elif not output or "\n" in output or len(output) > _SHORT_OUTPUT:
        return step
    return words.paragraph(step, words("diagnosis.printed", output=exhibits.code(output, 2 * _SHORT_OUTPUT)))


def _remarks(case: Case, exhibits: Exhibits) -> Iterator[tuple[int, str]]:
    """The explanation is kept for the root cause, and a person's doubts for the key failures."""
    elsewhere = [case.explanation, *case.actions, *(attempt.setback for attempt in case.attempts)]
    end = max(item.position for item in case.actions)
    said = [item for item in case.trail if not isinstance(item.entry, Call) and item.position < end]
    quotes = [
        (item, excerpts.of_remark(exhibits.record(item).text, whole=bool(item.said_by(Speaker.PERSON))))
        for item in said
        if item not in elsewhere
    ]
    for item, quote in [each for each in quotes if len(each[1].encode()) >= _SHORTEST_REMARK][-_MOST_REMARKS:]:
        yield item.position, f"[{exhibits.card(Role.CONTEXT, item, quote)}]"
