"""A user's machine in a scratch folder: an empty environment, its own home, one project, and the pinned hosts."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support import REPOSITORY, need

HOSTS = REPOSITORY / ".hosts"
PROGRAMS = {
    "claude": HOSTS / "claude-code/node_modules/.bin/claude",
    "codex": HOSTS / "codex/node_modules/.bin/codex",
    "dsh": HOSTS / "dsh/bin/dsh",
    "opencode": HOSTS / "opencode/node_modules/.bin/opencode",
    "pi": HOSTS / "pi/node_modules/.bin/pi",
    "gemini": HOSTS / "gemini-cli/node_modules/.bin/gemini",
}
NEWER_NODE = HOSTS / "node/env/bin/node"
COMMAND = Path(sys.executable).with_name("experience")
TOOLS = ("bwrap", "git", "node", "tmux")
PATIENCE = 60  # Seconds. Only a failing test waits this long, so it allows for a very busy machine.


def wait_for(condition, describe):
    """The first true value of `condition()`. `describe()` says what was there instead, should none come."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain. {describe()}"
        time.sleep(0.1)
    return value


class Machine:
    def __init__(self, root):
        need(all(path.exists() for path in PROGRAMS.values()), "the real hosts are absent: run scripts/install-hosts")
        need(all(map(shutil.which, TOOLS)), f"the real hosts need {', '.join(TOOLS)}")
        self.root = root
        self.home = root / "Jane Doe" / "张三 (x)"
        self.project, self.bin, temporary = (root / name for name in ("shop", "bin", "tmp"))
        for folder in (self.home, self.project, self.bin, temporary):
            folder.mkdir(parents=True)
        programs = PROGRAMS | {tool: shutil.which(tool) for tool in TOOLS}
        for name, path in (programs | {"python3": os.path.realpath(sys.executable)}).items():
            (self.bin / name).symlink_to(path)
        self.command = Path(shutil.copy(COMMAND, self.bin))
        shebang, _, script = COMMAND.read_text().partition("\n")
        if not shebang.endswith("/sh"):  # Installers wrap the script in a shell when Python's path is long.
            self.command.write_text(f"{shebang}\nimport sys\nif sys.argv[1:] == ['mcp']: sys.exit()\n{script}")
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }
        self.run("git", "init", "--quiet")

    def serve_tools(self):
        """Our MCP server takes longer to start than most sessions here last, so it is off until a test asks."""
        shutil.copy(COMMAND, self.command)

    def write(self, path, text):
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    @contextmanager
    def process(self, *command, **streams):
        """A process that is ended on leaving, together with its children."""
        options = {"cwd": self.project, "env": self.environment, "encoding": "utf-8", "start_new_session": True}
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options, **streams) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)

    def run(self, *command, status=0):
        with self.process(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            out, err = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, f"{command} exited with {process.returncode}\n{out}\n{err}"
        return out

    def experience(self, *arguments):
        return json.loads(self.run(self.command, *arguments, "--json"))
