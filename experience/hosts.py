"""The agents that we plug into. This is the one place where each is described; every hook imports it."""

import os

DENIAL_PREFIX = "Stopped by experience: "
"""Starts our denials on hosts that record them like any error, so that a transcript tells the two apart."""


class Host:
    def __init__(
        self,
        name: str,
        *,
        title: str,
        program: str,
        chat: str,
        folder: tuple[str, ...],
        data: tuple[str, ...] = (),
        history: tuple[str, ...],
        shell_variables: tuple[str, ...] = (),
        process_variables: tuple[str, ...] = (),
        session_variable: str = "",
    ) -> None:
        """`folder` and `data` list places, of which the first counts whose `$VARIABLE` is set."""
        self.name, self.title, self.program = name, title, program
        self.chat = chat
        """What a person types in the host to reach our verbs."""
        self.shell_variables = shell_variables
        """Set in the shell that the host gives its agent, and not for its hooks."""
        self.process_variables = process_variables
        """Set for both."""
        self.session_variable = session_variable
        """The one of them that holds the session's id, if one does."""
        self._folder, self._data, self._history = folder, data or folder, history

    @property
    def folder(self) -> str:
        """Where the host keeps this user's settings."""
        return _first_place(self._folder)

    @property
    def history(self) -> list[str]:
        """The folders in which it keeps its transcripts."""
        return [os.path.normpath(os.path.join(_first_place(self._data), folder)) for folder in self._history]


def _first_place(places: tuple[str, ...]) -> str:
    *movable, usual = places
    for place in movable:
        variable, _, rest = place.removeprefix("$").partition("/")
        if value := os.environ.get(variable):
            return os.path.abspath(os.path.join(os.path.expanduser(value), rest))
    return os.path.abspath(os.path.expanduser(usual))


HOSTS = {
    host.name: host
    for host in (
        Host(
            "claude-code",
            title="Claude Code",
            program="claude",
            chat="/experience",
            folder=("$CLAUDE_CONFIG_DIR", "~/.claude"),
            history=("projects",),
            process_variables=("CLAUDECODE", "CLAUDE_CODE_SESSION_ID"),
            session_variable="CLAUDE_CODE_SESSION_ID",
        ),
        Host(
            "codex",
            title="Codex",
            program="codex",
            chat="$memory",
            folder=("$CODEX_HOME", "~/.codex"),
            history=("sessions", "archived_sessions"),
            shell_variables=(
                "CODEX_THREAD_ID",
                "CODEX_SESSION_ID",
                "CODEX_TOOL_CALL_ID",
                "CODEX_CI",
                "CODEX_SANDBOX",
                "CODEX_SANDBOX_NETWORK_DISABLED",
            ),
            session_variable="CODEX_THREAD_ID",
        ),
        Host(
            "dsh",
            title="DeepSeek Harness",
            program="dsh",
            chat="/memory",
            folder=("$DSH_HOME", "~/.dsh"),
            history=("sessions",),
            shell_variables=("DSH_SHELL", "DSH_SESSION_ID"),
            session_variable="DSH_SESSION_ID",
        ),
        Host(
            "opencode",
            title="OpenCode",
            program="opencode",
            chat="/experience",
            folder=("$XDG_CONFIG_HOME/opencode", "~/.config/opencode"),
            data=("$XDG_DATA_HOME/opencode", "~/.local/share/opencode"),
            history=(".",),
            shell_variables=("EXPERIENCE_OPENCODE_SESSION",),  # Our plugin sets it: the host has none of its own.
            process_variables=("OPENCODE", "OPENCODE_PID"),
            session_variable="EXPERIENCE_OPENCODE_SESSION",
        ),
        Host(
            "pi",
            title="pi",
            program="pi",
            chat="/memory",
            folder=("$PI_CODING_AGENT_DIR", "~/.pi/agent"),
            data=("$PI_CODING_AGENT_SESSION_DIR", "$PI_CODING_AGENT_DIR/sessions", "~/.pi/agent/sessions"),
            history=(".",),
            shell_variables=("PI_SESSION_ID", "PI_SESSION_FILE"),
            process_variables=("PI_CODING_AGENT",),
            session_variable="PI_SESSION_ID",
        ),
        Host(
            "gemini-cli",
            title="Gemini CLI",
            program="gemini",
            chat="/experience",
            folder=("$GEMINI_CLI_HOME/.gemini", "~/.gemini"),
            history=("tmp",),
            shell_variables=("GEMINI_CLI", "GEMINI_CLI_IN_SHELL"),
        ),
    )
}


def request_to_codex(prompt: str) -> str:
    """What the person typed, without the open tabs and attachments that Codex's IDE and desktop apps put first."""
    headings = ("## My request for Codex:", "## My request:") if prompt.lstrip().startswith("#") else ()
    # The last heading counts: a quoted selection may hold one too.
    starts = [prompt.rindex(heading) + len(heading) for heading in headings if heading in prompt]
    return prompt[max(starts) :].strip() if starts else prompt
