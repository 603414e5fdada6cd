"""A command with only what a remedy needs: none of the files, hashes, addresses and messages of one occasion.

Nothing here is redacted yet, so no word is cut in its middle.
"""

import re
from collections.abc import Sequence

from gates.fix.arguments import MESSAGE_FLAGS, flag_name, is_flag
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import is_code, is_config, is_scratch, is_test, name_of
from gates.shell import Word
from gates.shell.runs import Run

GAP = "..."
_LONG_WORD = 60
_HARMLESS_MODES = {"--dry-run", "--check", "-WhatIf"}
"""Without one of these, the step would do for real what the agent only rehearsed."""
_OF_THE_OCCASION = r"\n|://\S*[/?]\w|\?\w+=|::|\b(?=[a-f]*\d)[\da-f]{7,}\b|^[#%]?\d+$|\$\(|\$[!\d]"
"""A script, an address, a test, a hash, a number that stands alone, or the result of another command."""
_PLAIN_SUBSTITUTION = r"\S{0,20}\$\(\w+ [\w -]+\)\S*"
_GENERATED_SUFFIX = r"(?<=/)([\w.-]+-)(?=[a-z]*[\dA-Z])[^\W_]{6,8}/?$"
"""As `mktemp` makes them."""


def whole(run: Run) -> str:
    """A command that is itself the remedy: `uv add pyyaml`, `gofmt -w ...`."""
    if run.sets_variables:
        return run.invocation.command.text
    return _joined(run, run.settings, [_pared(run, at) for at in range(len(run.words))])


def changed(run: Run, differences: Sequence[Difference], instead_of: Run) -> str:
    """A command of which only these differences matter: `uv run pytest ...`, `git log --oneline`."""
    kinds = {each.kind for each in differences}
    respelled = [each.new for each in differences if each.kind is DifferenceKind.COMMAND and each.new in run.texts]
    if respelled and run.family == instead_of.family and not run.job:
        return _joined(
            run, [], [*(word.raw for word in run.words[: run.texts.index(respelled[0]) + 1]), GAP]
        )  # `python3 ...`
    if kinds & {DifferenceKind.COMMAND, DifferenceKind.ORDER}:
        return whole(run)
    new = {word for each in differences for word in (each.new, *each.new.split())} | _HARMLESS_MODES
    needed = [at < _end_of_name(run) or word.raw in new or word.text in new for at, word in enumerate(run.words)]
    words = [_pared(run, at, is_the_point=True) for at in range(len(run.words)) if needed[at]]
    has_operands = any(not (kept or is_flag(text)) for kept, text in zip(needed, run.texts, strict=True))
    names = {each.name for each in differences if each.kind is DifferenceKind.VARIABLE}
    settings = [setting for setting in run.settings if any(name in setting for name in names)]
    return _joined(run, settings, words + [GAP] * has_operands)


def pared_text(text: str) -> str:
    """The same for one side of a difference."""
    if text[:1] in "'\"" and text[-1:] == text[:1] and text.count(text[:1]) == 2:
        return f"{text[0]}{GAP}{text[0]}" if _is_of_the_occasion(text[1:-1]) else text
    words = text.split(" ")
    is_value = [False, *map(is_flag, words)]
    return " ".join(
        _collapsed([word if is_value[at] and word.isdigit() else _word(word) for at, word in enumerate(words)])
    )


def subject_of(message: str) -> str:
    """The first line of a commit's message, also when it is given as `$(cat <<EOF`."""
    return next((line.strip() for line in message.splitlines() if line.strip() and "<<" not in line), "")


def _end_of_name(run: Run) -> int:
    """Where the wrappers, the program and its subcommands end."""
    last = run.task or run.family.rpartition(" ")[2]
    found = (at for at, text in enumerate(run.texts) if at >= run.program_at and text.endswith(last))
    return next(found, run.program_at) + 1 if " " in run.family or run.task else run.program_at + 1


def _pared(run: Run, at: int, is_the_point: bool = False) -> str:
    word, before = run.words[at], run.texts[at - 1] if at else ""
    if at == run.program_at or (at < _end_of_name(run) and word.text.endswith(run.family.rpartition(" ")[2])):
        return word.raw
    if word.text.isdigit() and "kill" not in run.program and (is_flag(before) or at < run.program_at):
        return word.raw
    if run.formats and "." in word.text.strip("./") and not is_flag(word.text) and not is_config(word.text):
        return GAP
    if run.reads_files and not is_the_point and word.text in run.invocation.operands:
        return GAP
    if run.program == "eval" and re.fullmatch(_PLAIN_SUBSTITUTION, word.raw):
        return word.raw
    is_prose = " " in word.text and (before in MESSAGE_FLAGS or not is_the_point)
    return (
        _quoted_gap(word)
        if is_prose or (not is_flag(word.text) and _is_of_the_occasion(word.text))
        else _word(word.raw)
    )


def _word(text: str) -> str:
    name = flag_name(text)
    if text.startswith(f"{name}=") and re.fullmatch(r"[\w-]+", name):
        value = text[len(name) + 1 :]
        if is_scratch(value, ""):
            return f"{name}=/tmp/{name_of(value)}"
        is_a_setting = value.isdigit() or not (re.search(_OF_THE_OCCASION, value) or len(value) > 2 * _LONG_WORD)
        return text if is_a_setting or re.fullmatch(_PLAIN_SUBSTITUTION, value) else f"{name}={GAP}"
    return GAP if _is_of_the_occasion(text) else re.sub(_GENERATED_SUFFIX, r"\1*", text)


def _is_of_the_occasion(text: str) -> bool:
    is_a_file = "*" not in text and (is_code(text) or (is_test(text) and "/" in text) or is_scratch(text, ""))
    return (
        is_a_file
        or len(name_of(text)) > _LONG_WORD
        or (len(text) > _LONG_WORD and " " in text)
        or bool(re.search(_OF_THE_OCCASION, text))
    )


def _quoted_gap(word: Word) -> str:
    return f"{word.raw[0]}{GAP}{word.raw[0]}" if word.raw[0] in "'\"" else GAP


def _collapsed(words: list[str]) -> list[str]:
    return [word for at, word in enumerate(words) if word != GAP or words[at - 1 : at] != [GAP]]


def _joined(run: Run, settings: list[str], words: list[str]) -> str:
    text = " ".join([*(" ".join(map(_word, setting.split(" "))) for setting in settings), *_collapsed(words)])
    if run.shell:
        text = f'{run.shell} "{text}"' if "'" in text else f"{run.shell} '{text}'"
    return f"{GAP} | {text}" if run.piped else text
