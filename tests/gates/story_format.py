"""Episodes told in a few lines each, and what the rules make of them.

    = what the story is about -> words that its one lesson must hold, if it should make one
    ! a command that failed  ## its stated purpose
      its output
    $ a command that the host called ok
    ? a command whose outcome is unknown
    ~ an edited path | the old text | the new text
    @ the folder that later commands run in, from the project's root
    > what the person said
    < text of ours that was injected
    . 5

The last line stands for five reads. `!!` and `$$` are commands that asked the host for more permission.
"""

from pathlib import Path

from attrs import frozen

from gates.draft.distil import Draft
from gates.episodes.tracker import Tracker
from gates.rules import assess
from gates.rules.g6_budget import Limits
from gates.trace import Call, Edit, Event, Happening, Message, Result, Session, Speaker, Tool

ROOT = "/home/ada/shop"
ESCALATION = 'sandbox_permissions: "require_escalated"'
RESULTS = {"!": (Result.FAILED, 1), "$": (Result.OK, 0), "?": (Result.UNKNOWN, None)}


@frozen
class Judged:
    draft: Draft
    refusals: dict[str, str]


@frozen
class Story:
    name: str
    expected: tuple[str, ...]
    text: str


def stories(pattern):
    for path in sorted(Path(__file__).with_name("stories").glob(pattern)):
        for told in ("\n" + path.read_text(encoding="utf-8")).split("\n= ")[1:]:
            heading, _, text = told.partition("\n")
            name, _, expected = heading.partition(" -> ")
            yield Story(name, tuple(filter(None, expected.split(", "))), text)


def entries(text, root=ROOT):
    told, folder = [], root
    for line in filter(str.strip, text.split("\n")):
        mark, _, rest = line.partition(" ")
        number = f"call-{len(told)}"
        if not mark and line[2:].lower().startswith("command timed out"):
            told[-1] = told[-1]._replace(timed_out=True)
        elif not mark:
            told[-1] = told[-1]._replace(output=f"{told[-1].output}{line[2:]}\n")
        elif mark == "@":
            folder = root if rest == "." else f"{root}/{rest}"
        elif mark == ">":
            told.append(Message(speaker=Speaker.PERSON, text=rest))
        elif mark == "<":
            told.append(Event(kind=Happening.INJECTION, detail=rest))
        elif mark == ".":
            told += [Call(id=f"{number}-{count}", tool=Tool.READ) for count in range(int(rest))]
        elif mark == "~":
            path, removed, added = (part.strip() for part in f"{rest}||".replace("⏎", "\n").split("|")[:3])
            edit = Edit(path=f"{root}/{path}" if path[0] != "/" else path, removed=removed, added=added)
            told.append(Call(id=number, tool=Tool.EDIT, edits=(edit,)))
        else:
            told.append(_command(number, mark, rest.replace("⏎", "\n"), folder))
    return told


def _command(number, mark, text, folder):
    command, _, purpose = text.partition("  ## ")
    result, code = RESULTS[mark[0]]
    call = Call(id=number, tool=Tool.SHELL, command=command, purpose=purpose, folder=folder)
    return call._replace(result=result, exit_code=code, escalation=ESCALATION if mark[1:] else "")


def judged(text, root=ROOT, limits=Limits()):  # noqa: B008
    tracker = Tracker(Session(host="codex", id="a", folder=root), root, limits.max_calls)
    episodes = [episode for entry in entries(text, root) for episode in tracker.feed(entry)] + tracker.finish()
    assessed = [assess(episode, limits) for episode in episodes]
    return [
        Judged(draft, {verdict.gate: verdict.reason for verdict in verdicts if not verdict.ok})
        for draft, verdicts in assessed
    ]


def lessons(text, root=ROOT):
    return [each.draft for each in judged(text, root) if not each.refusals]


def lesson(text, root=ROOT):
    (only,) = lessons(text, root)
    return only
