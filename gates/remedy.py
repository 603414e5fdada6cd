"""A remedy as parts. It is stored so, its wording is made from it, and later calls are compared with it."""

from attrs import frozen

OF_THE_COMMAND = ("command", "wrapper", "variable", "flag")
"""The kinds of part after which the command is another: if it passes as it was, they were not needed."""
EDITS = ("add", "remove", "change", "create", "delete")


@frozen
class Part:
    """One thing that was done.

    | `kind` | `old` | `new` |
    | `run` | | a command to run first |
    | one of `EDITS` | the keys or packages that it touched | the file |
    | `advice`, `step` | | a known problem's advice in a few words, and each of its steps |
    | any `DifferenceKind` | what the command had | what it has now |
    """

    kind: str
    old: str = ""
    new: str = ""

    @property
    def identity(self) -> str:
        """Equal for two parts that are one idea, whatever their values and other flags."""
        if self.kind in ("variable", "flag"):
            return f"{self.kind} {(self.new or self.old).replace('=', ' ').partition(' ')[0]}"
        if self.kind in ("run", "command", "wrapper"):
            return " ".join([self.kind, *[word for word in self.new.split() if word[0] not in "-.<"][:4]])
        return f"{self.kind} {self.new}" if self.kind in (*EDITS, "folder", "words") else self.kind


@frozen(kw_only=True)
class Remedy:
    problem: str
    """What it mends, as the first half of a title."""
    symptom: str = ""
    """The line of the error that `problem` states."""
    lead: Part
    """The point of it."""
    parts: tuple[Part, ...]
    """All of it, in order."""
    command: str = ""
    """The command that then passed, with only what the remedy needs."""
    folder: str = ""
    """The subfolder of the project that it is about."""
    pitfalls: tuple[str, ...] = ()
    in_vain: tuple[str, ...] = ()
    """The identities of the parts that were tried before it, after which the symptom came straight back."""
    stops: tuple[str, ...] = ()
    """Patterns of the command that is wrong as written, if the error blamed a part of it."""
    doubt: str = ""
    """Why this one episode does not prove it; empty if the proof is direct."""
    is_guess: bool = False
    """Whether the doubt is that it mended anything at all. Only working again settles that."""
