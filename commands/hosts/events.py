"""What a host tells us and what we answer, in words that belong to no host.

These are plain classes because every hook imports them, and attrs alone would double a hook's running time.
"""

Payload = dict[str, object]


class HookKind:
    START = "start"
    """A context begins: a session or subagent starts, or the history was compacted."""
    PROMPT = "prompt"
    """A person asked for something. Notifications and talk between agents are not prompts."""
    COMMAND = "command"
    """The chat command was entered."""
    BEFORE_TOOL = "before-tool"
    """A shell or edit tool is about to run."""
    AFTER_TOOL = "after-tool"
    """A shell command has finished, or any other tool has failed. A call that was denied is neither."""
    STOP = "stop"
    """A turn is over, however it ended."""


class Sender:
    """Who entered a chat command, as far as the host lets us tell."""

    PERSON = "person"
    UNKNOWN = "unknown"
    """A script, a queue or an agent may have: verbs that only read are answered, the others refused."""
    BUSY_PERSON = "busy-person"
    """Entered while a turn runs, on a host where answering would end that turn."""


class HookEvent:
    def __init__(
        self,
        kind: str,
        *,
        session: str,
        folder: str,
        workdir: str = "",
        agent: str = "",
        transcript: str = "",
        text: str = "",
        sender: str = Sender.UNKNOWN,
        forgotten: bool = False,
        tool: str = "",
        command: str = "",
        powershell: bool = False,
        paths: tuple[str, ...] = (),
        failed: bool | None = None,
        timed_out: bool = False,
        call: str = "",
        turn: str = "",
        watched: bool = True,
    ) -> None:
        self.kind = kind
        self.session = session
        """The root session, also inside a subagent."""
        self.folder = folder
        """The session's folder, which decides the project, as it does in capture."""
        self.workdir = workdir or folder
        """Where the agent is now, which decides what a relative path means."""
        self.agent = agent
        """The subagent, which has a context of its own; empty in the root session."""
        self.transcript = transcript
        self.text = text
        """The prompt, the words after the chat command, an edit's new text, a command's output, or a tool's error."""
        self.sender = sender
        self.forgotten = forgotten
        """At START: the model no longer sees what we injected earlier in this session."""
        self.tool = tool
        """At AFTER_TOOL: the host's own name for the tool that failed; empty for the shell."""
        self.command = command
        """The shell tool's command line."""
        self.powershell = powershell
        """Whether the host is known to give the command to PowerShell."""
        self.paths = paths
        """The files that the edit tool would change, or that the failed tool named."""
        self.failed = failed
        """At AFTER_TOOL: whether the exit code was a failure, or None when the host does not say."""
        self.timed_out = timed_out
        """At AFTER_TOOL: the command was still running when the host stopped waiting for it."""
        self.call = call
        """The host's id for the tool call."""
        self.turn = turn
        """The turn's id, on a host where answering a command in mid-turn would end that turn."""
        self.watched = watched
        """False when the host is known to show nobody our notices, as in a scripted run."""


class Answer:
    def __init__(self, *, context: str = "", notice: str = "", reply: str = "", denial: str = "") -> None:
        self.context = context
        """For the model."""
        self.notice = notice
        """For the person, and never for the model."""
        self.reply = reply
        """To a COMMAND: shown to the person in place of a turn."""
        self.denial = denial
        """To BEFORE_TOOL: why the call may not run, for the model."""


def text_at(payload: object, *keys: str) -> str:
    """The string under these keys, or "" if the payload has any other shape."""
    value = value_at(payload, *keys)
    return value if isinstance(value, str) else ""


def items_at(payload: object, *keys: str) -> list[object]:
    value = value_at(payload, *keys)
    return value if isinstance(value, list) else []


def value_at(payload: object, *keys: str) -> object:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload
