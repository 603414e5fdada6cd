"""A problem as it is stored: its symptom, the words that state it, and its fingerprint. All are redacted."""

from gates.draft.cleaning import Cleaner
from gates.draft.short_symptom import gist
from gates.fingerprint import Fingerprint, Target
from gates.output.symptom import LONGEST, normalise
from gates.problems.problem import Problem
from gates.redaction import redact
from gates.remedy import Remedy

_TARGETS = {"folder": "folder", "add": "file", "remove": "file", "change": "file", "create": "file"}


def symptom_of(problem: Problem, clean: Cleaner) -> str:
    """The end of a long line is kept too, as it often holds the reason."""
    if problem.known and problem.known.symptom:
        return problem.worded(problem.known.symptom, clean)
    symptom = _in_full(problem, clean)
    return symptom if len(symptom) <= LONGEST else f"{symptom[: LONGEST - 65].rstrip()}...{symptom[-60:].lstrip()}"


def statement_of(problem: Problem, clean: Cleaner) -> str:
    """The first half of a title: "`pytest` cannot find `yaml`"."""
    if problem.known:
        return problem.worded(problem.known.problem, clean)
    command, said = clean(problem.command), gist(_in_full(problem, clean), problem.run.program if problem.run else "")
    return f'`{command}` fails with "{said}"' if said else f"`{command}` fails"


def fingerprint_of(problem: Problem, clean: Cleaner, remedy: Remedy | None = None) -> Fingerprint:
    """The problem alone decides the digest. The remedy only says which files and folders the lesson relies on."""
    targets = [
        Target(_TARGETS[part.kind], part.new) for part in (remedy.parts if remedy else ()) if part.kind in _TARGETS
    ]
    targets += [Target("folder", remedy.folder)] if remedy and remedy.folder else []
    return Fingerprint(clean(problem.key), tuple(targets), clean(problem.command), digest=problem.digest)


def _in_full(problem: Problem, clean: Cleaner) -> str:
    return clean(normalise(redact(problem.failure.line)))  # Normalising could disguise a secret.
