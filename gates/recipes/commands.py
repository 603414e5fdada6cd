"""The commands of a turn that a recipe could hold, and how one is written once several turns have run it."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from gates.digest import digest_of
from gates.output.result import only_reads
from gates.shell.roles import TASK_RUNNERS, Role
from gates.shell.runs import Run, called_for, runs_of
from gates.trace import Call, Result, Tool

GAP = "..."
"""Stands for arguments that differ from turn to turn, or that may not be kept."""

_ANY_WORK = re.compile(
    r"(?:rm|rmdir|cp|mv|ln|mkdir|touch|chmod|kill|pkill|source|export|unset|open|curl|experience|\.)(?: |$)"
    r"|git (?!tag$)|[A-Za-z]+-(?:Item|Process)\b|(?:python[\d.]*|node|bash|sh|git)$"
)
_NAME = re.compile(r"[\w./:@ -]{1,80}")
_PLAIN = re.compile(r"(?![/~]|\w:/|.*://)[\w./:@=,+-]{1,60}")
"""A word that needs no quotes, and is no absolute path or address."""
_MOST_WORDS = 24
_DEFAULTS = ("main", "master", "origin", "HEAD", ".", GAP)


def telling_runs(call: Call) -> Iterator[Run]:
    """The call's commands, without those that only look and those that go with any work."""
    if call.tool is Tool.SHELL and call.result in (Result.OK, Result.FAILED) and not only_reads(call.command):
        for run in runs_of(call):
            does_something = run.words and run.role in (Role.CHECK, Role.PREPARE, Role.WORK) and not run.piped
            if does_something and not _goes_with_any_work(run):
                yield run


def name_of(run: Run) -> str:
    """`uv run python scripts/gen.py` for `uv run python scripts/gen.py --all -o out`, or "" if the command is odd."""
    typed = run.texts[run.program_at :][:2]
    scripts = {posixpath.basename(text): text for text in typed if re.fullmatch(r"(?:\./)?\w[\w./-]*", text)}
    name = " ".join([*_wrappers(run), *(scripts.get(word, word) for word in called_for(run).split())])
    return name if _NAME.fullmatch(name) and " /" not in f" {name}" else ""


def words_of(run: Run) -> tuple[str, ...]:
    """The command as it was typed, with a gap for each argument that is not a plain word."""
    is_wrapped_plainly = len(_wrappers(run)) == len(run.invocation.wrappers)
    texts = run.texts if is_wrapped_plainly else (*" ".join(_wrappers(run)).split(), *run.texts[run.program_at :])
    named = name_of(run).split()
    words = [
        posixpath.basename(text) if text[:1] == "/" and posixpath.basename(text) in named else text for text in texts
    ]
    return (*map(_plain, words[:_MOST_WORDS]), *[GAP] * (len(words) > _MOST_WORDS))


def digests_of(words: Sequence[str]) -> frozenset[str]:
    """Short digests, by which another turn can tell which of its words this command had too."""
    return frozenset(_digest(*pair) for pair in pairwise(("", *words))) | {_digest("", _flag(word)) for word in words}


def in_common(name: str, words: Sequence[str], others: Sequence[Collection[str]]) -> str:
    """The command with the arguments that the others had too, as in `gh pr create --base develop --title ...`.

    A flag that some lacked is left out with its value. Each of the others is given by its digests.
    """

    def is_shared(before: str, word: str) -> bool:
        return all(_digest(before, word) in digests for digests in others)

    kept = []
    for before, word in pairwise(("", *words)):
        if word in name.split() or is_shared(before, word):
            kept.append(word)
        elif _flag(word):
            kept += [f"{_flag(word)}={GAP}"] * is_shared("", _flag(word))
        elif not _flag(before) or is_shared("", _flag(before)):
            kept.append(GAP)
    return " ".join(word for before, word in pairwise(("", *kept)) if not before == word == GAP)


def is_the_projects_own(name: str) -> bool:
    """Whether it runs one of the project's scripts or tasks, of which no agent knows beforehand."""
    program, *rest = name.split()
    is_a_task = program in TASK_RUNNERS and bool(rest) and (program in ("make", "just", "task") or "run" in rest)
    return is_a_task or any("/" in word or re.search(r"\.(?:sh|py|[mc]?js|ts|ps1)$", word) for word in (program, *rest))


def has_a_setting(command: str) -> bool:
    """Whether a long flag has a value that an agent would not assume, as in `--base develop`."""
    return any(value not in _DEFAULTS for value in re.findall(r" --[\w-]+[ =]([^\s-]\S*)", command))


def _goes_with_any_work(run: Run) -> bool:
    lists = any(flag.partition("=")[0] in ("-l", "--list", "--sort") for flag in run.invocation.flags)
    return lists or run.formats or bool(_ANY_WORK.match(called_for(run)))


def _wrappers(run: Run) -> list[str]:
    return [wrapper for wrapper in run.invocation.wrappers if not wrapper.endswith(("timeout", "time", "env"))]


def _plain(word: str) -> str:
    flag, _, value = word.partition("=")
    if _flag(word) and value and _PLAIN.fullmatch(flag):
        return f"{flag}={value if _PLAIN.fullmatch(value) else GAP}"
    return word if _PLAIN.fullmatch(word) else GAP


def _flag(word: str) -> str:
    """The name of the flag that the word is, or ""."""
    return word.partition("=")[0] if word.startswith("-") else ""


def _digest(before: str, word: str) -> str:
    """The digest of a word. One that follows a flag may be its value, so its digest includes that flag."""
    follows_a_flag = _flag(before) == before and not _flag(word)
    return digest_of(f"{before * follows_a_flag} {word}".encode(), digits=5)
