"""How each host can be told never to run a command. We print these; a host's permissions are the person's to edit."""

import json

from experience.lessons.lesson import Lesson
from gates.correction import forbidden_by


def forbidden_commands(lesson: Lesson) -> list[list[str]]:
    """The commands that a lesson warns against, of those that a host's rule can name: by how they begin."""
    said = "\n".join((lesson.title, *lesson.steps))
    patterns = (pattern for action in lesson.pitfalls or ("",) for pattern in forbidden_by(said, action).patterns)
    return [pattern.prefix for pattern in dict.fromkeys(patterns) if pattern.prefix]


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
