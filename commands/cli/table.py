"""Every verb, in one table for the router, the help, the docs and the pre-tool guard. It imports nothing."""


class Verb:
    def __init__(
        self,
        name: str,
        module: str,
        summary: str,
        *,
        person: bool | tuple[str, ...] = False,
        chat: bool = True,
        text_after: int | None = None,
    ) -> None:
        self.name, self.summary = name, summary
        self.module = f"commands.verbs.{module}"
        """Holds a click command called `name`."""
        self.person = person
        """Whether only a person may run it: always, never, or with one of these arguments."""
        self._deciding = () if isinstance(person, bool) else person
        self.chat = chat
        """Whether it runs in chat. One that is slow, interactive or reads files answers with the terminal command."""
        self.text_after = text_after
        """In chat, what follows this many arguments is one piece of text, whatever quotes and dashes it holds."""

    def needs_person(self, arguments: list[str] | tuple[str, ...]) -> bool:
        if self.is_short_for_help(arguments):
            return False
        for previous, word in zip(("", *arguments), arguments, strict=False):
            if word == "--":
                break
            if word == "--help" and (previous in (*self._deciding, "--json") or not previous.startswith("-")):
                return False  # After any other option, it could be that option's value.
        return self.person is True or any(word in self._deciding for word in arguments)

    def is_short_for_help(self, arguments: list[str] | tuple[str, ...]) -> bool:
        """Whether `-h` stands alone, as in `teach -h` or `config set -h`. Further on it may be text, as in `df -h`."""
        return "-h" in arguments[-1:] and all(word in self._deciding for word in arguments[:-1])


SECTIONS = {
    "Learn and review": (
        Verb("status", "status", "See where things stand, and the next step."),
        Verb("learn", "learn", "Learn from past sessions.", chat=False),
        Verb("replay", "replay", "See what it would have done for your past sessions.", chat=False),
        Verb("review", "review", "See what waits for approval.", person=("--approve-all", "-i", "--interactive")),
        Verb("reflect", "reflect", "Gather evidence for your agent to learn from.", chat=False),
        Verb("propose", "reflect", "Hand in what your agent made of it.", chat=False),
        Verb("approve", "approve", "Let lessons reach the agent.", person=True),
        Verb("reject", "decide", "Turn lessons down, for good.", person=True),
        Verb("supersede", "decide", "Retire a lesson that no longer holds.", person=True, text_after=1),
        Verb("undo", "decide", "Take back your last change to a lesson.", person=True),
        Verb("ui", "ui", "Review in the browser.", person=True, chat=False),
    ),
    "Your lessons": (
        Verb("list", "browse", "List the lessons."),
        Verb("search", "browse", "Find lessons by their words.", text_after=0),
        Verb("show", "browse", "Show a lesson with its evidence and history."),
        Verb("teach", "teach", "Write a lesson of your own.", person=True, text_after=0),
        Verb("correct", "correct", "State a rule that the agent should keep.", person=True, text_after=0),
        Verb("edit", "teach", "Reword a lesson.", person=True, text_after=1),
        Verb("stop", "stop", "Say which commands a lesson stops.", person=True),
        Verb("allow", "stop", "Lift a stop for this session.", person=True),
        Verb("merge", "merge", "Make one lesson of several on one problem.", person=True),
        Verb("feedback", "upkeep", "Say that a lesson helped or harmed.", person=True),
        Verb("pin", "upkeep", "Keep a lesson from ageing.", person=True),
        Verb("unpin", "upkeep", "Let a lesson age again.", person=True),
        Verb("decay", "decay", "See how the lessons have aged.", person=("--apply",)),
        Verb("archive", "upkeep", "Put lessons out of the way.", person=True),
        Verb("restore", "upkeep", "Bring archived lessons back.", person=True),
        Verb("redact", "upkeep", "Erase a leaked secret.", person=True, text_after=1),
        Verb("projects", "projects", "List the projects, or merge two.", person=("merge", "split")),
        Verb("corrections", "corrections", "Log, search and count corrections."),
    ),
    "Recall": (
        Verb("recall", "recall", "See what a prompt would be given.", text_after=0),
        Verb("check", "check", "See whether a command would be stopped, and why.", text_after=0),
        Verb("why", "why", "Find out why a lesson was or was not recalled.", text_after=0),
        Verb("debug", "why", "Like why, with each gate's verdict on the latest capture.", text_after=0),
        Verb("stats", "stats", "See whether the lessons help."),
    ),
    "Share": (
        Verb("share", "share", "Write lessons into the repository for your team.", person=True),
        Verb("promote", "promote", "Write a lesson into AGENTS.md or CLAUDE.md, as a rule.", person=True),
        Verb("export", "exchange", "Print the whole store as JSON.", chat=False),
        Verb("import", "exchange", "Take in an export.", person=("--trust",), chat=False),
    ),
    "Study your sessions": (
        Verb("analyze", "analyze", "Find where the agent wastes its time.", chat=False),
        Verb("sql", "sql", "Query your transcripts.", chat=False),
        Verb("schema", "schema", "Describe what can be queried."),
        Verb("mine", "mine", "Find patterns in the agent's tool calls.", chat=False),
        Verb("article", "article", "Turn a session into an article.", chat=False),
    ),
    "Set up": (
        Verb("install", "install", "Connect your agents.", chat=False),
        Verb("uninstall", "install", "Disconnect them, and keep the store.", chat=False),
        Verb("config", "config", "Show or change the settings.", person=("set",)),
        Verb("doctor", "doctor", "Check the store and the hosts.", person=("--repair",)),
        Verb("selftest", "selftest", "Run the whole loop in a temporary home."),
        Verb("watch", "watch", "Learn from transcripts as they grow.", chat=False),
        Verb("mcp", "mcp", "Serve the agent's tools.", chat=False),
        Verb("completion", "completion", "Print the script for shell completion.", chat=False),
    ),
}
VERBS = {verb.name: verb for verbs in SECTIONS.values() for verb in verbs}
EVERYDAY = ("learn", "review", "approve", "reject", "install", "list", "search", "teach", "why", "analyze")


def verb_in(words: list[str]) -> tuple[Verb | None, list[str]]:
    """The verb that `experience WORDS` runs, if any, and its arguments."""
    while words and words[0] in ("--", "--json"):
        words = words[1:]
    return VERBS.get(words[0]) if words else None, words[1:]


def for_people(words: list[str]) -> bool:
    """Whether only a person may run `experience WORDS`."""
    verb, arguments = verb_in(words)
    return verb is not None and verb.needs_person(arguments)
