"""How each host can be told never to run a command. We print these; a host's permissions are the person's to edit."""

import json
import re
import shutil

from experience.lessons.lesson import Lesson
from gates.shell import parse
from recall.text.buckets import BUCKET_OF, ECOSYSTEMS

_NEGATION = r"\b(?:not|never|don['’]t|avoid|instead of|rather than)(?: ever)?(?= )|不要|不能|不许|禁止|切勿|别"
_VERB = r" ?(?:(?P<run>run |running |execute |运行|执行)|use |using |使?用)?\s*"
_PROSE = "a|an|any|the|this|it|here|in|on|for|by|with|without|or|and|but|when|unless|until|because|directly|again"
_CLAUSE_END = rf"(?<![^ ])(?:{_PROSE}|-)(?![^ .,;:\n])|[.:!](?: |$)|[,;(]"
_QUOTED_OR_CLAUSE = rf"(?P<command>`[^`]+`|(?:(?!{_CLAUSE_END})[ -~])+)"
_WARNINGS = (
    re.compile(r"(?P<command>`[^`]+`) (?:must|should|may) (?:never|not) (?:be )?(?P<run>run|used)", re.IGNORECASE),
    re.compile(rf"(?:{_NEGATION}){_VERB}{_QUOTED_OR_CLAUSE}", re.IGNORECASE | re.MULTILINE),
)
_PROGRAM = re.compile(r"(?:\./)?[a-z][\w./+-]*")
_MOST_WORDS = 8


def forbidden_commands(lesson: Lesson) -> list[list[str]]:
    """The commands that a lesson warns against. A rule bars all that begins so, and must not bar what is advised."""
    said, advised = "\n".join((lesson.title, *lesson.steps)), "\n".join(lesson.steps)
    found = []
    for warning in _WARNINGS:
        found += [_command(match["command"], said_to_run=bool(match["run"])) for match in warning.finditer(said)]
        advised = warning.sub(" ", advised)
    commands = {" ".join(words): words for words in (*found, *map(_command, lesson.pitfalls)) if words}
    return [
        words for text, words in commands.items() if not re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", advised)
    ]


def rules(words: list[str]) -> dict[str, str]:
    """Each host's rule against commands that begin with these words, under the file that it belongs in."""
    settings = json.dumps({"permissions": {"deny": [f"Bash({' '.join(words)}:*)"]}}, ensure_ascii=False)
    policy = f'prefix_rule(pattern={json.dumps(words, ensure_ascii=False)}, decision="forbidden")'
    command = " ".join(words)
    permission = json.dumps({"permission": {"bash": {f"{command} *": "deny"}}}, ensure_ascii=False)
    prefix = json.dumps(command, ensure_ascii=False)
    rule = f'rule = [{{toolName = "run_shell_command", commandPrefix = {prefix}, decision = "deny", priority = 900}}]'
    return {
        "Claude Code, in .claude/settings.json": settings,
        "Codex, in ~/.codex/rules/default.rules": policy,
        "OpenCode, in opencode.json": permission,
        "Gemini CLI, in a new file in ~/.gemini/policies, ending in .toml": rule,
    }


def _command(text: str, said_to_run: bool = False) -> list[str]:
    """The words of `text`, if it is one short command and not prose."""
    commands = parse(text.strip().strip("`"))
    words = list(commands[0].argv) if len(commands) == 1 else []
    if not words or len(words) > _MOST_WORDS or not _PROGRAM.fullmatch(words[0]):
        return []
    is_quoted, has_flag = text.strip().startswith("`"), any(word.startswith("-") for word in words)
    is_known = BUCKET_OF.get(words[0]) in ECOSYSTEMS or words[0].startswith("./")
    is_program = is_known or bool(words[1:] and (said_to_run or shutil.which(words[0])))
    return words if is_quoted or has_flag or is_program else []
