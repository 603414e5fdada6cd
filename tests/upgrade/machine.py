"""A user's machine, seen from outside, on which the released commit is installed and then upgraded."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from tests.support import EXPERIENCE, REPOSITORY, need

RELEASE = "0929f9a"
_RELEASED_COMMAND = """\
#!{python}
import sys
sys.path.insert(0, {source!r})
from commands.launch import main
sys.exit(main())
"""


def unpack_release(folder):
    need(hasattr(os, "openpty"), "POSIX only: pseudo-terminals")
    need(shutil.which("git"), "git is not installed")
    archive = subprocess.run(["git", "-C", REPOSITORY, "archive", RELEASE], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"the released commit {RELEASE} is not in this clone")
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


class Machine:
    def __init__(self, root):
        self.root, self.user, self.project, self.home = root, root / "user", root / "shop", root / "user" / "store"
        self.command = root / "tool" / "bin" / "experience"
        self.environment = {"HOME": str(self.user), "EXPERIENCE_HOME": str(self.home), "PATH": os.defpath}
        self.wrapper = []

    def install_release(self, source):
        for folder in (self.user, self.command.parent):
            folder.mkdir(parents=True)
        subprocess.run(["git", "init", "--quiet", self.project], env=self.environment, check=True)
        self.command.write_text(_RELEASED_COMMAND.format(python=sys.executable, source=str(source)))
        self.command.chmod(0o755)

    def upgrade(self):
        """As an installer of packages does it: the command stays where it was, and nothing else is touched."""
        shutil.copy(EXPERIENCE, self.command)

    def run(self, *words):
        """What a verb prints with `--json`, for a person at a terminal who says yes."""
        keyboard, terminal = os.openpty()
        os.write(keyboard, b"y\n")
        try:
            return json.loads(self._output([self.command, *map(str, words), "--json"], stdin=terminal))
        finally:
            os.close(keyboard)
            os.close(terminal)

    def lessons(self):
        """Every lesson, by id."""
        return {lesson["id"]: lesson for lesson in self.run("export")["lessons"]}

    def hook(self, host, event, **fields):
        """The reply to an event, of the very command that is in the host's settings."""
        settings = {"claude-code": ".claude/experience/plugin/hooks/hooks.json", "codex": ".codex/hooks.json"}[host]
        (group,) = json.loads((self.user / settings).read_text())["hooks"][event]
        payload = {"hook_event_name": event, "session_id": str(uuid.uuid4()), "cwd": str(self.project), **fields}
        return self._output(["sh", "-c", group["hooks"][0]["command"]], input=json.dumps(payload, default=str))

    def stop(self, story):
        """The story's turn ends in its host."""
        return self.hook(story.host, "Stop", session_id=story.session, transcript_path=story.write(self.user))

    def given(self, prompt, host="claude-code"):
        return self.hook(host, "UserPromptSubmit", prompt=prompt)

    def _output(self, command, **options):
        options |= {"cwd": self.project, "env": self.environment, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run([*self.wrapper, *command], timeout=300, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def restore(root: Path, snapshot: Path):
    """A store knows its projects and transcripts by their paths, so a machine is put back where it was."""
    shutil.rmtree(root)
    shutil.copytree(snapshot, root, symlinks=True)
