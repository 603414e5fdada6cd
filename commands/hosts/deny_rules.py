"""How each host can be told never to run a command. We print these; a host's permissions are the person's to edit."""

import json
import re
import shutil

from experience.lesson import Lesson
from gates.shell import parse
from recall.buckets import BUCKET_OF, ECOSYSTEMS

_NEGATION = r"\b(?:not|never|don't|avoid|instead of|rather than)(?: ever| use| using| run| running)* |不要(?:用|运行)?"
_QUOTED_OR_CLAUSE = r"`[^`]+`|(?:(?! (?:here|in|on|for|when|unless|but)\b|\.(?: |$)|[,;])[ -~])+"
_WARNING = re.compile(rf"(?:{_NEGATION})\s*({_QUOTED_OR_CLAUSE})", re.IGNORECASE | re.MULTILINE)
_MOST_WORDS = 8


def forbidden_commands(lesson: Lesson) -> list[list[str]]:
    """The commands that a lesson warns against. A rule bars all that begins so, and must not bar what is advised."""
    said = "\n".join((lesson.title, *lesson.steps))
    advised = _WARNING.sub(" ", "\n".join(lesson.steps))
    commands = {" ".join(words): words for words in map(_command, (*_WARNING.findall(said), *lesson.pitfalls)) if words}
    return [words for text, words in commands.items() if not re.search(rf"(?<![\w-]){re.escape(text)}\b", advised)]


def rules(words: list[str]) -> dict[str, str]:
    """Each host's rule against commands that begin with these words, under the file that it belongs in."""
    settings = json.dumps({"permissions": {"deny": [f"Bash({' '.join(words)}:*)"]}}, ensure_ascii=False)
    policy = f'prefix_rule(pattern={json.dumps(words, ensure_ascii=False)}, decision="forbidden")'
    return {"Claude Code, in .claude/settings.json": settings, "Codex, in ~/.codex/rules/default.rules": policy}


def _command(text: str) -> list[str]:
    """The words of `text`, if it is one short command and not prose."""
    commands = parse(text.strip().strip("`"))
    words = list(commands[0].argv) if len(commands) == 1 else []
    if not words or len(words) > _MOST_WORDS or not re.fullmatch(r"[a-z][\w.+-]*", words[0]):
        return []
    is_quoted, has_flag = text.strip().startswith("`"), any(word.startswith("-") for word in words)
    is_program = BUCKET_OF.get(words[0]) in ECOSYSTEMS or bool(words[1:] and shutil.which(words[0]))
    return words if is_quoted or has_flag or is_program else []
