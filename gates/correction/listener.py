"""Follows a trace, and pairs each rule that a person states with what the agent had just done."""

from collections import deque
from typing import NamedTuple

from gates.correction.grammar import Stance
from gates.correction.prohibitions import forbidden_by
from gates.correction.statements import Statement, lasts, objects, rules_in
from gates.digest import digest_of
from gates.fingerprint import Fingerprint
from gates.shell import invocations
from gates.shell.programs import layers
from gates.stops.pattern import first_match, matches_edit
from gates.trace import Call, Entry, Event, Happening, Message, Place, Speaker, Tool

REMEMBERED = 8
"""How many of the agent's latest commands, edits and answers a correction can be about."""
LONGEST_DEED = 2000
_SCENERY = ("", "cd", "export", "source", "set", "echo")


class Heard(NamedTuple):
    """A correction as it was said. Nothing in it is redacted yet."""

    rule: str
    said: str
    response: str
    """The agent's last answer."""
    action: str
    """The command that was corrected, or the path of the file whose edit was."""
    refusal: bool
    fingerprint: Fingerprint
    occurrence: str
    """The same for this one utterance wherever it is read again, as in a fork."""
    time: float
    place: Place
    lasts: bool = False
    """Whether its words say that it outlives the task: "always", "from now on", "in this repo", "I told you"."""


class _Deed(NamedTuple):
    tool: Tool | None
    """None for an answer."""
    text: str
    place: Place

    @property
    def main(self) -> str:
        """Of a command line, the first command that does more than set the scene."""
        commands = invocations(self.text) if self.tool is Tool.SHELL else []
        return next((each.command.text for each in commands if each.program not in _SCENERY), self.text)

    @property
    def names(self) -> set[str]:
        """The programs of a command line, and the files that it redirects to."""
        commands = invocations(self.text) if self.tool is Tool.SHELL else []
        targets = {one.target.text for each in commands for one in each.command.redirects if one.operator[-1] == ">"}
        return targets | {layer.program for each in commands for layer in layers(each.command)}.difference(_SCENERY)

    def against(self, rule: Statement) -> str:
        """The command or path that the rule forbids, if there is one here."""
        patterns = forbidden_by(rule.text).patterns
        if self.tool is not Tool.SHELL:
            return self.text if any(matches_edit(pattern, self.text) for pattern in patterns) else ""
        match = first_match(patterns, self.text)
        return match[1] if match else ""


class Listener:
    def __init__(self) -> None:
        self._deeds: deque[_Deed] = deque(maxlen=REMEMBERED)
        self._stance = Stance.OPENING

    @property
    def oldest_open(self) -> Place | None:
        """Where a later run must start reading, to know what the next prompt answers."""
        return min((deed.place for deed in self._deeds), key=lambda place: place.offset, default=None)

    def feed(self, entry: Entry) -> list[Heard]:
        if isinstance(entry, Call):
            return self._call(entry)
        if entry.agent:
            return []  # A subagent's prompts are written by its parent.
        if isinstance(entry, Event):
            if entry.kind is Happening.INTERRUPTION and self._deeds and self._deeds[-1].tool:
                self._stance = Stance.OBJECTION
            return []
        if entry.speaker is Speaker.PERSON:
            return [] if entry.automated else self._prompt(entry)
        self._deeds.append(_Deed(None, _start(entry.text), entry.place))
        self._stance = Stance.REPLY
        return []

    def _call(self, call: Call) -> list[Heard]:
        deed = _Deed(call.tool, _action(call), call.place)
        if not call.agent:
            self._stance = Stance.REPLY
            if deed.text:
                self._deeds.append(deed)
        # Turning down a plan or a question steers the task; only a refused action was a mistake.
        stance = Stance.OBJECTION if deed.text else Stance.REPLY
        rules = rules_in(call.objection, stance) if call.objection else []
        return [self._heard(rule, call.objection, deed.against(rule) or deed.main, call) for rule in rules]

    def _prompt(self, prompt: Message) -> list[Heard]:
        last = next((deed for deed in reversed(self._deeds) if deed.tool), None)
        if not (rules := rules_in(prompt.text, self._stance, last.names if last else set())):
            return []
        objecting = self._stance is Stance.OBJECTION or objects(prompt.text)
        return [self._heard(rule, prompt.text, self._corrected(rule, objecting), prompt) for rule in rules]

    def _corrected(self, rule: Statement, objecting: bool) -> str:
        """The latest action that the rule speaks against. A wrong guess would recall it at the wrong time."""
        actions = [deed for deed in reversed(self._deeds) if deed.tool]
        if named := next(filter(None, (deed.against(rule) for deed in actions)), ""):
            return named
        if not actions or actions[0].tool is not Tool.SHELL or forbidden_by(rule.text).patterns:
            return ""
        names_only_the_remedy = objecting and len(rule.wanted) <= 2 and not rule.unwanted
        names_its_program = bool(actions[0].names & (rule.wanted | rule.unwanted))
        match = first_match(forbidden_by(rule.text, actions[0].text).patterns, actions[0].text)
        return actions[0].main if names_only_the_remedy else match[1] if match and names_its_program else ""

    def _heard(self, rule: Statement, said: str, action: str, source: Call | Message) -> Heard:
        utterance = f"{source.time} {rule.text}".encode(errors="replace")
        return Heard(
            rule=rule.text,
            said=said,
            response=next((deed.text for deed in reversed(self._deeds) if deed.tool is None), ""),
            action=action,
            refusal=isinstance(source, Call),
            fingerprint=rule.fingerprint,
            occurrence=source.id if isinstance(source, Call) else digest_of(utterance),
            time=source.time,
            place=source.place,
            lasts=lasts(rule.text, said),
        )


def _action(call: Call) -> str:
    if call.tool is Tool.SHELL:
        return _start(call.command)
    return call.paths[0] if call.tool is Tool.EDIT and call.paths else ""


def _start(text: str) -> str:
    """Cut between words, since half a secret would get past the redactor."""
    return text if len(text) <= LONGEST_DEED else text[:LONGEST_DEED].rpartition(" ")[0]
