"""Words the steps and pitfalls of a lesson. Nothing here is redacted yet, so nothing is cut in mid-word."""

import posixpath
import re

from gates.changes import Change, changes_between
from gates.deeds import UNSEEN, Deed
from gates.files import facts, is_config, name_of
from gates.fix import Fix
from gates.roles import MOVES, Role
from gates.runs import Run
from gates.shell import Word

_LONG_WORD = 48
_LONG_COMMAND = 110
_MOST_PITFALLS = 3
_PREPOSITIONS = {"Add": "to", "Remove": "from", "Change": "in"}


def steps_of(fix: Fix) -> list[str]:
    steps = [deed_step(deed, fix) for deed in fix.deeds]
    return list(dict.fromkeys([*steps, _final_step(fix)]))


def pitfalls_of(fix: Fix) -> list[str]:
    """What was tried and left the symptom as it was."""
    failure = fix.episode.failure
    tried = [deed_step(deed, fix) for deed in fix.tried if _is_attempt(deed, fix)]
    for call, retry in fix.episode.attempts:
        changes = [each for each in changes_between(fix.failed, failure, retry, call) if each.kind != "words"]
        if changes:
            tried.append(_with_surroundings(command_text(retry, changes), changes, fix))
    steps = steps_of(fix)
    return [pitfall for pitfall in dict.fromkeys(tried) if pitfall not in steps][:_MOST_PITFALLS]


def _is_attempt(deed: Deed, fix: Fix) -> bool:
    if deed.edit:
        return deed.edit.path != UNSEEN and (is_config(deed.edit.path) or not fix.goal.in_code)
    if deed.run is None or deed.run.program.lower() in MOVES or deed.run.piped:
        return False
    if not deed.worked:
        return fix.explains(deed) and deed.run.program != fix.failed.program
    return deed.run.role is Role.PREPARE or deed.run.program != fix.failed.program


def deed_step(deed: Deed, fix: Fix) -> str:
    if deed.run:
        return command_text(deed.run, [])
    assert deed.edit is not None
    path = deed.edit.path
    if deed.edit.deleted:
        return f"Delete `{path}`"
    verb, names = facts(deed.edit, fix.output) if is_config(path) else ("", ())
    listed = ", ".join(f"`{name}`" for name in names)
    return f"{verb} {listed} {_PREPOSITIONS[verb]} `{path}`" if names else f"Edit `{path}`"


def _final_step(fix: Fix) -> str:
    return _with_surroundings(command_text(fix.passed, fix.changes), fix.changes, fix)


def _with_surroundings(command: str, changes: list[Change], fix: Fix) -> str:
    kinds = {change.kind: change.new for change in changes}
    if "folder" in kinds:
        folder = folder_name(kinds["folder"], fix.episode.root)
        if folder == ".":
            command = f"From {project_root(fix.episode.root)}, run `{command}`"
        else:
            command = f'cd "{folder}" && {command}' if " " in folder else f"cd {folder} && {command}"
    if "escalation" in kinds:
        command = command if command.startswith("From ") else f"Run `{command}`"
        command += f" with `{kinds['escalation']}`"
    return command


def folder_name(folder: str, root: str) -> str:
    """Relative to the project's root, where it is inside it."""
    root = posixpath.normpath(root.replace("\\", "/")) if root else ""
    if folder == root:
        return "."
    return folder.removeprefix(root + "/") if root else folder


def project_root(root: str) -> str:
    is_home = re.fullmatch(r"(?i).*[/\\](?:users|home)[/\\][^/\\]+[/\\]?", root)
    return f"the project root, {name_of(root)}" if name_of(root) and not is_home else "the project root"


def command_text(run: Run, changes: list[Change]) -> str:
    """The part of a command that matters: no pipes or redirections, and no long argument that the fix did not touch."""
    touched = " ".join(change.new for change in changes if change.kind in ("flag", "quoting", "wrapper", "command"))
    words = [_shown(word, touched, run, at) for at, word in enumerate(run.words)]
    for at in range(len(words) - 1, run.program_at + max(2, len(run.family.split())), -1):
        if sum(map(len, words)) + len(words) > _LONG_COMMAND and run.texts[at] not in touched:
            words[at] = "..."
    words = [word for at, word in enumerate(words) if word != "..." or words[at - 1 : at] != ["..."]]
    variables = [] if run.program == "export" else [_assignment(name, value) for name, value in run.variables.items()]
    text = " ".join([*variables, *words]) if words else run.invocation.command.text
    if run.invocation.command.heredoc is not None:
        text += " <<EOF ..."
    if run.shell:
        text = f'{run.shell} "{text}"' if "'" in text else f"{run.shell} '{text}'"
    return f"... | {text}" if run.piped else text


def _shown(word: Word, touched: str, run: Run, at: int) -> str:
    if at and run.texts[at - 1] in ("-m", "-am", "--message", "--body", "--title") and " " in word.text:
        return '"..."'
    is_prose = "\n" in word.raw or (len(word.raw) > _LONG_WORD and (" " in word.text or "|" in word.text))
    if is_prose and (word.text not in touched or "\n" in word.raw or len(word.raw) > 3 * _LONG_WORD):
        return "'...'" if word.raw.endswith("'") else '"..."'
    return word.raw


def _assignment(name: str, value: str) -> str:
    return f'{name}="{value}"' if " " in value else f"{name}={value}"
