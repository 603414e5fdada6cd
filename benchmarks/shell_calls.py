"""What the installed hooks add to a shell call, before and after together, in processor time.

The calls are drawn from the transcripts that `learn`'s benchmark uses, and the store has every lesson that those offer.
"""

import json
import random
import uuid
from statistics import mean

from benchmarks.learn import TRANSCRIPTS
from benchmarks.table import Row
from benchmarks.timing import BARE_START, EXPERIENCE, Job, Sandbox, sandbox
from experience import Library, Status, capture
from experience.transcripts.history import transcripts_in
from experience.transcripts.stream import open_trace
from gates.trace import Call, Result, Tool

CALLS = 200


def measure(scale: float) -> list[Row]:
    if not TRANSCRIPTS.is_dir():
        return [Row("hooks round a shell call", "there are no transcripts")]
    files = transcripts_in([folder for folder in sorted(TRANSCRIPTS.iterdir()) if folder.is_dir()])
    calls = [one for file in files for one in open_trace(file) if isinstance(one, Call) and one.tool is Tool.SHELL]
    drawn = random.Random(0).sample(calls, min(len(calls), max(5, round(CALLS * scale))))
    with sandbox() as box:
        _approve_all(box, files)
        box.run(Job([EXPERIENCE, "install", "claude-code"]))
        (launcher,) = box.user.glob(".claude/**/bin/experience")
        turns = [box.interleave(_jobs(str(launcher), call), 1, warm_up=False) for call in drawn]
    cost = {name: mean(turn[name].cpu_seconds for turn in turns) for name in turns[0]}
    before, after, batch = (cost[name] / cost["bare"] for name in ("before", "after", "batch"))
    return [
        Row.at_most(f"hooks before and after {len(drawn)} real shell calls", before + after, 2.5),
        Row("of which before; after", f"{before:.2f}×; {after:.2f}×"),
        Row("Claude Code's hook after each batch of calls", f"{batch:.2f}×"),
    ]


def _approve_all(box: Sandbox, files: list[str]) -> None:
    with Library(box.home, box.project) as library:
        capture.learn(library, files)
        for lesson in library.lessons(Status.CANDIDATE, all_projects=True):
            if not (lesson.held or library.get(lesson.id).archived):
                library.approve(lesson.id, everywhere=True)


def _jobs(launcher: str, call: Call) -> dict[str, Job]:
    session = uuid.uuid4().hex
    asked = {"tool_name": "Bash", "tool_input": {"command": call.command}}

    def hook(event: str, **fields: object) -> Job:
        payload = {"hook_event_name": event, "session_id": session, **fields}
        return Job([launcher, "hook", "claude-code"], json.dumps(payload))

    return {
        "bare": BARE_START,
        "before": hook("PreToolUse", **asked),
        "after": hook("PostToolUseFailure", **asked, error=call.output)
        if call.result is Result.FAILED
        else hook("PostToolUse", **asked, tool_response={"stdout": call.output}),
        "batch": hook("PostToolBatch", tool_calls=[{**asked, "tool_response": call.output}]),
    }
