"""How each host can be told never to run a command. We print these; a host's permissions are the person's to edit."""

import json
import re
import shutil

from commands.hosts import HOSTS
from experience.lesson import Lesson
from gates.shell import parse
from recall.buckets import BUCKET_OF, ECOSYSTEMS

_NEGATION = (
    r"(?i)\b(?:not|never|don't|avoid|instead of|rather than)\b(?: ever| use| using| run| running)* |不要(?:用|运行)?"
)
_CLAUSE = r"`([^`]+)`|((?:(?! (?:here|in|on|for|when|unless|but)\b|\.(?: |$))[ -+\--:<-~])+)"
"""What is in backticks, or else ASCII up to the end of the clause."""
_MOST_WORDS = 8


def forbidden_commands(lesson: Lesson) -> list[list[str]]:
    """The commands that a lesson warns against, except any that its own steps begin with."""
    said = "\n".join((lesson.title, *lesson.steps))
    negated = [clause for negation in re.finditer(_NEGATION, said) if (clause := _clause(said[negation.end() :]))]
    advised = re.sub(f"(?:{_NEGATION.removeprefix('(?i)')})\\s*(?:{_CLAUSE})", " ", said, flags=re.IGNORECASE)
    commands = {" ".join(words): words for text in (*negated, *lesson.pitfalls) if (words := _command(text))}
    begins_a_step = r"(?:^|[`\s]){}(?![\w-])"
    return [words for text, words in commands.items() if not re.search(begins_a_step.format(re.escape(text)), advised)]


def rules(words: list[str]) -> dict[str, str]:
    """Each host's rule against commands that begin with these words, under the file that it belongs in."""
    permissions = {"permissions": {"deny": [f"Bash({' '.join(words)}:*)"]}}
    pattern = json.dumps(words, ensure_ascii=False)
    return {
        f"{HOSTS['claude-code'].title}, in .claude/settings.json": json.dumps(permissions, ensure_ascii=False),
        f"{HOSTS['codex'].title}, in ~/.codex/rules/default.rules": f'prefix_rule(pattern={pattern}, decision="forbidden")',
    }


def _clause(text: str) -> str:
    found = re.match(_CLAUSE, text.lstrip())
    return found[0] if found else ""


def _command(text: str) -> list[str]:
    """The words of `text`, if it is one short command and not prose."""
    commands = parse(text.strip().strip("`"))
    words = list(commands[0].argv) if len(commands) == 1 else []
    if not words or len(words) > _MOST_WORDS or not re.fullmatch(r"[a-z][\w.+-]*", words[0]):
        return []
    is_quoted, has_flag = text.strip().startswith("`"), any(word.startswith("-") for word in words)
    is_program = BUCKET_OF.get(words[0]) in ECOSYSTEMS or bool(words[1:] and shutil.which(words[0]))
    return words if is_quoted or has_flag or is_program else []
