"""What agents and people do to a library, for tests that are about something else."""

import os

from commands import chat
from experience import Library, capture
from experience.recalling import moments
from tests.builders import fixed

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"


def learned(story):
    """What `learn` makes of a story with one episode."""
    with Library() as library:
        (episode,) = capture.learn(library, [str(story.write())]).episodes
    return episode


def missing_module(name="yaml", **details):
    """An agent's tests cannot import a module, and pass through `uv run`."""
    details = {"instead": "uv run pytest", "session": f"without-{name}"} | details
    return learned(fixed("pytest", f"ModuleNotFoundError: No module named '{name}'", **details))


def given(prompt, *, folder=None, session="", transcript="", host="claude-code"):
    """The text that the prompt hook would add, in a new session unless one is named."""
    session = session or os.urandom(8).hex()
    context = moments.Context(os.environ["EXPERIENCE_HOME"], str(folder or os.getcwd()), host, session, "", transcript)
    injection = moments.at_prompt(context, prompt)
    return injection.text if injection else ""


def typed(text, *, person=True, host="claude-code", session="chat"):
    """The reply to a chat command."""
    return chat.answer(text, folder=os.getcwd(), host=host, session=session, person=person)


def repository(path):
    (path / ".git").mkdir(parents=True)
    return path
