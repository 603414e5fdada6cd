"""What agents and people do to a library, for tests that are about something else."""

import os
import shutil
import subprocess

from commands.cli import chat
from experience import Library, capture
from experience.injection import moments
from tests import wine
from tests.builders import fixed
from tests.support import need

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"


def learned(story):
    """What `learn` makes of a story with one episode."""
    with Library() as library:
        (episode,) = capture.learn(library, [str(story.write())]).episodes
    return episode


def missing_module(name="yaml", **details):
    """An agent's tests cannot import a module. They find `yaml` through `uv run`; any other has to be installed."""
    command, fix = "pytest", {"instead": "uv run pytest"}
    if name != "yaml":  # A bare `pytest` that passed would be evidence against the lesson on `yaml`.
        command, fix = "uv run pytest", {"by": f"uv pip install {name}"}
    details = fix | {"session": f"without-{name}"} | details
    return learned(fixed(command, f"ModuleNotFoundError: No module named '{name}'", **details))


def given(prompt, *, folder=None, session="", transcript="", host="claude-code"):
    """The text that the prompt hook would add, in a new session unless one is named."""
    session = session or os.urandom(8).hex()
    context = moments.Context(os.environ["EXPERIENCE_HOME"], str(folder or os.getcwd()), host, session, "", transcript)
    injection = moments.at_prompt(context, prompt)
    return injection.text if injection else ""


def stopped(command, *, session="", agent="", paths=(), host="claude-code"):
    """The reason for which the hook would deny a command, or "". It is a new session unless one is named."""
    context = moments.Context(os.environ["EXPERIENCE_HOME"], os.getcwd(), host, session or os.urandom(8).hex(), agent)
    injection = moments.before_action(context, moments.Planned(command, paths))
    return injection.text if injection and injection.denies else ""


def typed(text, *, person=True, host="claude-code", session="chat"):
    """The reply to a chat command."""
    return chat.answer(text, folder=os.getcwd(), host=host, session=session, person=person)


def repository(path):
    (path / ".git").mkdir(parents=True)
    return path


def git(folder, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main")
    if wine.RUNNING:  # It has no git. Linux's will do, as it only sets the scene.
        assert wine.run_outside("env", "GIT_CONFIG_GLOBAL=/dev/null", "git", "-C", folder, *identity, *words)
        return
    need(shutil.which("git"), "git is not installed")
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)
