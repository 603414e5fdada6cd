"""Short stories of agent sessions, which can be written down as any host's transcript.

fixed("pytest", "No module named 'yaml'", by="uv add pyyaml", session="b").write()
story(asked("format it"), failed("just fmt", "just: command not found"), ran("cargo fmt"), host="codex").write()
"""

import json
import os
import time
from pathlib import Path

from attrs import evolve, field, frozen

from tests.transcript_formats import FORMATS

HOSTS = ("claude-code", "codex", "dsh")
"""Those whose transcripts can hold every kind of story. The readers' own tests cover all of `FORMATS`."""


@frozen
class Step:
    kind: str
    text: str = ""
    """The command, the path, or what was said."""
    output: str = ""
    code: int = 0
    old: str = ""
    new: str = ""
    purpose: str = ""


def asked(text):
    return Step("asked", text)


def answered(text):
    return Step("answered", text)


def ran(command, output="", *, code=0, purpose=""):
    return Step("ran", command, output, code, purpose=purpose)


def failed(command, output, *, code=1, purpose=""):
    return ran(command, output, code=code, purpose=purpose)


def started(command):
    """A command whose result is not in the transcript."""
    return Step("started", command)


def refused(command, objection=""):
    """The person says no to a command. Only Claude Code records the objection with it; elsewhere it follows."""
    return Step("refused", command, objection)


def edited(path, old="before", new="after"):
    return Step("edited", path, old=old, new=new)


def injected(text):
    """Our block reaches the model; bare text is wrapped in it."""
    return Step(
        "injected", text if "<experience-lessons" in text else f"<experience-lessons>\n{text}\n</experience-lessons>"
    )


def compacted():
    return Step("compacted")


@frozen(kw_only=True)
class Story:
    steps: tuple[Step, ...]
    host: str = "claude-code"
    session: str = "a"
    agent: str = ""
    """Set for a subagent's file."""
    folder: str = field(factory=os.getcwd, converter=str)
    remote: str = ""
    start: float = field(factory=lambda: time.time())
    """Each step takes a second from here. Looked up late, so that a frozen clock is obeyed."""
    forked_from: "Story | None" = None

    def then(self, *steps):
        """The same session, gone on. Writing it again only adds to the file."""
        return evolve(self, steps=self.steps + steps)

    def fork(self, session):
        return evolve(self, session=session, forked_from=self)

    def subagent(self, *steps, name="helper"):
        return evolve(self, steps=steps, agent=name, forked_from=None)

    @property
    def records(self):
        return list(FORMATS[self.host].records(self))

    @property
    def text(self):
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in self.records)

    def write(self, user_home=None):
        """Save it where its host would, under `user_home` or else the test's own home, and return the path."""
        assert user_home or "PYTEST_CURRENT_TEST" in os.environ, "outside a test, name a scratch folder"
        path = Path(user_home or os.environ["HOME"]) / FORMATS[self.host].location(self)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.text.encode())
        return path


def story(*steps, **details):
    return Story(steps=steps, **details)


def fixed(command, error, *, by=None, instead=None, **details):
    """A command fails. `by`, a command or a step, lets it pass; or another command passes `instead`."""
    remedy = [] if by is None else [ran(by) if isinstance(by, str) else by]
    steps = [failed(command, error), *remedy, ran(instead or command, "ok")]
    return story(asked("Please get this working"), *steps, answered("Done."), **details)
