"""The chat command: the terminal's verbs, typed in a host and answered in plain text with no model call."""

import re
import shlex

from commands.cli import rendering, router
from commands.cli.request import Channel, NotInChatError, Request
from commands.cli.table import VERBS
from experience.actor import Actor
from experience.errors import ExperienceError
from experience.hosts import HOSTS

MAX_CHARACTERS = 12_000
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")


def answer(text: str, *, folder: str, host: str, session: str, person: bool) -> str:
    """`text` is what follows the command's name. `person` says that the host shows it was typed by one."""
    chat = f"{HOSTS[host].title} chat"
    actor = Actor(f"person ({chat})" if person else f"a {chat} that nobody is seen to attend", person)
    request = Request(Channel.CHAT, actor, folder=folder, prefix=HOSTS[host].chat, host=host, session=session)
    try:
        reply = router.run(split(text), request)
    except NotInChatError:
        return rendering.as_text([f"Run this in a terminal: experience {text.strip()}"])
    except ExperienceError as error:
        return rendering.as_text([str(error)])
    if request.json or reply.view is None:
        return rendering.as_json(reply.data)
    whole = rendering.as_text([*request.warnings, *reply.view])
    if len(whole) <= MAX_CHARACTERS or text.lower().split()[:1] in (["approve"], ["review"]):  # Read whole.
        return whole
    start = whole[:MAX_CHARACTERS].rpartition("\n")[0]
    return f"{start}\n… For the rest, run this in a terminal: experience {text.strip()}"


def split(text: str) -> list[str]:
    """Split as a shell would, except that a verb's free text stays whole: nobody quotes an apostrophe in chat."""
    name, rest = [*text.split(maxsplit=1), "", ""][:2]
    verb = VERBS.get(name.lower())
    if verb is None or verb.text_after is None or verb.is_short_for_help(rest.split()):
        return [_unquoted(word) for word in _WORD.findall(text)]
    takes_value = {
        spelling: not getattr(option, "is_flag", False)
        for option in router.command(verb.name).params
        for spelling in option.opts
        if spelling.startswith("--")
    }
    words, positional, expects_value = [name], 0, False
    for match in _WORD.finditer(rest):
        word, is_option = match[0], match[0].partition("=")[0] in takes_value
        if not (expects_value or is_option):
            if positional == verb.text_after:
                return words + _free_text(rest[match.start() :].strip(), takes_value)
            positional += 1
        words.append(_unquoted(word))
        expects_value = not expects_value and takes_value.get(word, False)
    return words


def _free_text(text: str, options: dict[str, bool]) -> list[str]:
    """Text in quotes may be followed by options, as in a terminal. Otherwise it runs to the end."""
    first, *others = _WORD.findall(text)
    if first[0] in "\"'" and first[0] == first[-1] and (not others or others[0] in options):
        return [*map(_unquoted, others), "--", first[1:-1]]
    return ["--", text]


def _unquoted(word: str) -> str:
    try:
        return "".join(shlex.split(word.replace("\\", "\\\\"))) if "'" in word or '"' in word else word
    except ValueError:
        return word
