"""Words the steps and pitfalls of a lesson. Nothing here is redacted yet, so nothing is cut in mid-word."""

import re

from gates.fix.analysis import Fix
from gates.fix.arguments import MESSAGE_FLAGS, is_flag
from gates.fix.attempt_diff import is_cosmetic_setting
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import facts, folder_name, is_config, name_of, was_missing
from gates.fix.interventions import UNSEEN, Intervention
from gates.shell.runs import Run

_LONG_WORD = 60
_LONG_COMMAND = 100
_LONG_LINE = 130
_MOST_PITFALLS = 3
_PREPOSITIONS = {"Add": "to", "Remove": "from", "Change": "in"}
_GAP = "..."


def steps_of(fix: Fix) -> list[str]:
    steps = [intervention_step(intervention, fix) for intervention in fix.interventions]
    put_back = ["git stash pop"] if any(step.startswith("git stash") for step in steps) else []
    return list(dict.fromkeys([*steps, _final_step(fix), *put_back]))


def pitfalls_of(fix: Fix) -> list[str]:
    """What was tried and left the symptom as it was."""
    tried = [intervention_step(intervention, fix) for intervention in fix.tried if _was_a_remedy(intervention, fix)]
    for attempt in fix.episode.attempts:
        changes = [
            each
            for each in fix.differences_in(attempt)
            if each.kind not in (DifferenceKind.WORDS, DifferenceKind.MESSAGE)
        ]
        if any(_was_a_try(change, attempt.run, fix) for change in changes):
            tried.append(_with_surroundings(command_text(attempt.run, changes, fix), changes, fix))
    steps = steps_of(fix)
    return [pitfall for pitfall in dict.fromkeys(tried) if pitfall not in steps][:_MOST_PITFALLS]


def _was_a_try(change: Difference, run: Run, fix: Fix) -> bool:
    """As against flags that were dropped to narrow the trouble down, or a folder that the shell had drifted to."""
    if change.kind is DifferenceKind.FOLDER:
        return bool(run.moves)
    return change.kind is not DifferenceKind.FLAG or bool(change.new) or fix.blames(change)


def _was_a_remedy(intervention: Intervention, fix: Fix) -> bool:
    if intervention.edit:
        is_beside_the_point = intervention.edit.path == UNSEEN or (
            fix.failure.unusable and not is_config(intervention.edit.path)
        )
        return not is_beside_the_point and (is_config(intervention.edit.path) or not fix.failure.in_code)
    if intervention.run is None or intervention.run.piped or intervention.is_routine or intervention.brings_code:
        return False
    is_other_program = intervention.run.program != fix.failed.program
    return (
        (intervention.prepares or is_other_program)
        if intervention.worked
        else (is_other_program and fix.explains(intervention))
    )


def intervention_step(intervention: Intervention, fix: Fix) -> str:
    if intervention.run:
        text = command_text(intervention.run, [], fix)
        if intervention.run.feeder:
            return command_text(intervention.run.feeder, [], fix) + text.removeprefix(_GAP)
        is_elsewhere = intervention.run.moves not in ((), fix.failed.moves, fix.passed.moves)
        folder = folder_name(intervention.run.moves[-1], fix.episode.root) if is_elsewhere else "."
        return text if folder == "." else _in_folder(folder, text)
    assert intervention.edit is not None
    path = intervention.edit.path
    if intervention.edit.deleted:
        return f"Delete `{path}`"
    if was_missing(intervention.edit, fix.failure.symptom):
        return f"Create `{path}`"
    verb, names = facts(intervention.edit, fix.output) if is_config(path) else ("", ())
    listed = ", ".join(f"`{name}`" for name in names)
    return f"{verb} {listed} {_PREPOSITIONS[verb]} `{path}`" if names else f"Edit `{path}`"


def _final_step(fix: Fix) -> str:
    line = fix.success.command.strip()
    if DifferenceKind.SYNTAX in fix.kinds and len(line) <= _LONG_LINE and "\n" not in line:
        return line
    changes = [each for each in (*fix.key_differences, *fix.all_differences) if _is_worth_its_length(each, fix)]
    # The goal may have been reached in the end by a sibling of the command that the fix was tried on.
    turn = fix.episode.turn
    run = turn.run if turn and fix.key_differences and turn.run.family != fix.passed.family else fix.passed
    return _with_surroundings(command_text(run, changes, fix), fix.key_differences, fix)


def _is_worth_its_length(change: Difference, fix: Fix) -> bool:
    if change.kind is DifferenceKind.QUOTING:
        return change == next(
            each for each in fix.all_differences if each.kind is DifferenceKind.QUOTING
        )  # one example will do
    if change in fix.key_differences[:1] or (change in fix.key_differences and fix.points_at(change)):
        return True
    return change.kind is not DifferenceKind.MESSAGE and len(change.new) <= _LONG_WORD


def _with_surroundings(command: str, changes: list[Difference], fix: Fix) -> str:
    new = {change.kind: change.new for change in changes}
    sentence = ""
    if DifferenceKind.FOLDER in new:
        folder = folder_name(new[DifferenceKind.FOLDER], fix.episode.root)
        if folder == ".":
            sentence = f"From {project_root(fix.episode.root)}, run `{command}`"
        else:
            command = _in_folder(folder, command)
    if DifferenceKind.ESCALATION in new:
        return f"{sentence or f'Run `{command}`'} with `{new[DifferenceKind.ESCALATION]}`"
    return sentence or command


def _in_folder(folder: str, command: str) -> str:
    return f'cd "{folder}" && {command}' if " " in folder else f"cd {folder} && {command}"


def project_root(root: str) -> str:
    is_home = re.fullmatch(r"(?i).*[/\\](?:users|home)[/\\][^/\\]+[/\\]?", root)
    return f"the project root, {name_of(root)}" if name_of(root) and not is_home else "the project root"


def command_text(run: Run, changes: list[Difference], fix: Fix) -> str:
    """The part of a command that matters: no pipes or redirections, and no long argument that the fix did not touch."""
    touched = "\n".join(
        change.new for change in changes if change.kind is not DifferenceKind.WORDS or len(change.new) < 100
    )
    words = _within_bounds([_shown(run, at, touched) for at in range(len(run.words))], run, touched, fix.episode.root)
    settings = [each for each in run.settings if each in touched or not is_cosmetic_setting(each)]
    text = " ".join([*settings, *words]) if words and not run.sets_variables else run.invocation.command.text
    text += "".join(f" <<{each.target.raw} {_GAP}" for each in run.invocation.command.redirects if each.body)
    if run.shell:
        text = f'{run.shell} "{text}"' if "'" in text else f"{run.shell} '{text}'"
    return f"... | {text}" if run.piped else text


def _shown(run: Run, at: int, touched: str) -> str:
    word = run.words[at]
    if at and run.texts[at - 1] in MESSAGE_FLAGS and " " in word.text and run.program != "pytest":
        return f'"{subject_of(word.text)}"' if word.text in touched else f'"{_GAP}"'
    if "kill" in run.program and at and word.text.isdigit():
        return "<pid>"
    is_prose = len(word.raw) > _LONG_WORD and (" " in word.text or "|" in word.text)
    if "\n" in word.raw or (is_prose and (word.raw not in touched or len(word.raw) > 3 * _LONG_WORD)):
        return f"'{_GAP}'" if word.raw.endswith("'") else f'"{_GAP}"'
    return word.raw


def subject_of(message: str) -> str:
    """The first line of a commit's message, also when it is given as `$(cat <<EOF`."""
    return next((line.strip() for line in message.splitlines() if line.strip() and "<<" not in line), "")


def _within_bounds(words: list[str], run: Run, touched: str, root: str) -> list[str]:
    """From the end of a long command, leave out what the fix did not touch. A flag goes or stays with its value."""
    excess = len(" ".join(words).replace(root or "\0", "")) - _LONG_COMMAND
    at = len(words) - 1
    while excess > 0 and at > run.program_at + max(2, len(run.family.split())):
        start = at - 1 if is_flag(words[at - 1]) and not is_flag(words[at]) else at
        if not any(word.raw in touched.split() or word.raw == touched for word in run.words[start : at + 1]):
            excess -= len(" ".join(words[start : at + 1])) + 1
            words[start : at + 2 if words[at + 1 : at + 2] == [_GAP] else at + 1] = [_GAP]
        at = start - 1
    return words
