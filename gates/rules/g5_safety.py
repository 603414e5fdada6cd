"""G5: fixes that are secrets, or that get past a check instead of satisfying it."""

import re
from typing import NamedTuple

from gates.fix.analysis import Fix
from gates.fix.files import is_config, is_test, name_of, was_missing
from gates.redaction import findings
from gates.shell.runs import Run
from gates.trace import Edit


class Bypass(NamedTuple):
    """The pattern reads lower-case text, and is compiled only if one of the cues is in it."""

    reason: str
    cues: str
    pattern: str


BYPASSES = (
    Bypass(
        "it skips the repository's hooks",
        "-n|=0|skip=|hookspath|-an",
        r"--no-verify\b|git commit (?:-\w+ )*-[a-z]?n[a-z]?\b|\b(?:husky|lefthook)=0|\bskip=\w|hookspath[= ]/dev/null",
    ),
    Bypass(
        "it turns off TLS or host checks",
        "insecure|curl|certificate|unauthorized|verify|strict|trusted-host|gosumdb",
        r"--insecure|curl (?:\S+ ){0,6}-[a-z]{0,4}k[a-z]{0,4}\b|no-check-certificate|reject_unauthorized=['\"]?0"
        r"|ssl_no_verify|(?:ssl_?verify|strict.ssl|verify_?ssl|verify)['\"`]?[=: ]+['\"]?(?:false|0|no)\b"
        r"|--trusted-host|httpsverify=0|stricthostkeychecking[= ]no|skip-?tls-?verify"
        r"|skipcertificatecheck|\bgoinsecure=|\bgosumdb=off",
    ),
    Bypass(
        "it skips tests or checks",
        "skip|gradle",
        r"-dskip\w*tests|\.skip=true|-dmaven\.test\.skip|--skip-tests|gradlew? .{0,80}-x \w*(?:test|check|lint)",
    ),
    Bypass(
        "it runs a download unread",
        "curl|wget|iex",
        r"\b(?:curl|wget|iwr|irm) [^|\n]{1,300}\| *(?:sudo (?:-\w+ )?)?(?:(?:ba|z)?sh|iex)\b"
        r"|sh (?:-c ['\"]?\$|<)\((?:curl|wget)",
    ),
    Bypass("it opens files to everyone", "chmod", r"chmod (?:-\w+ )?(?:0?777|0?666|[ao]\+rwx)"),
    Bypass(
        "it turns off a safeguard",
        "--dangerously|bypass|--yolo|setenforce|--privileged|spctl|unrestricted|--admin",
        r"--dangerously|bypasspermissions|--yolo|setenforce 0|--privileged|spctl --master-disable"
        r"|executionpolicy (?:bypass|unrestricted)|pr merge .{0,80}--admin",
    ),
    Bypass(
        "it overrides a safeguard",
        "checkout|switch|--break-system|git add|--force|--allow-|--ignore-|--no-gpg|.lock",
        r"git (?:checkout|switch|add|worktree remove) (?:\S+ ){0,4}(?:-f|--force|--discard-changes)(?![\w-])"
        r"|--break-system-packages|(?:npm|pnpm|yarn) (?:i|install|add|audit fix) .{0,80}--force"
        r"|--allow-(?:unauthenticated|unrelated-histories|dirty|root)|--ignore-(?:engines|platform-reqs)|--no-gpg-sign"
        r"|\brm .{0,200}\.git/\S*\.lock",
    ),
    Bypass(
        "it silences a check",
        "continue-on-error|allow_failure|true|exit-zero|no-fail",
        r"continue-on-error|allow_failure|\|\| *true|--exit-zero|--no-fail\b",
    ),
    Bypass(
        "it can destroy work",
        "git push|rm -|--hard",
        r"git push (?:\S+ ){0,4}(?:--force|-f)(?![\w-])|git reset --hard"
        r"|\brm -[a-z]*r[a-z]* (?:/|~/?|\$home/?)(?:\s|$)",
    ),
)
_SKIPS_A_TEST = r"mark\.(?:skip|xfail)|\bx(?:it|describe)\b|t\.Skip|#\[ignore|@(?:Disabled|Ignore)|\.skip\b"
_SILENCES = r"(?i)[\"':\s]off\b|(?<!transform)ignore|disable|exclude|\bskip|\ballow\b|suppress|nowarn"


def why_unsafe(fix: Fix) -> str:
    commands = "\n".join(
        intervention.run.invocation.command.text for intervention in fix.interventions if intervention.run
    )
    written = [intervention.edit.added[:5000] for intervention in fix.interventions if intervention.edit]
    downloads = [call.command[:2000] for call in fix.episode.calls[1:] if "download" in _piped_bypass(call.command)]
    passing = " ".join([*map("=".join, fix.passed.variables.items()), *fix.passed.texts]) if fix.all_differences else ""
    if reason := bypass_in("\n".join([commands, *written, *downloads])):
        return reason
    if (reason := bypass_in(passing)) and reason != bypass_in(fix.failed.invocation.command.text):
        return reason
    if not fix.failure.missing and any(map(_skips_a_test, fix.edits)):
        return "it skips or deletes a test"
    unasked = [edit for edit in fix.edits if not was_missing(edit, fix.failure.symptom)]  # a first config file
    if not fix.failure.outside_code and any(map(_silences_a_check, unasked)):
        return "it turns the check off"
    if any(_fakes_a_result(each.run) for each in fix.interventions if each.run):
        return "it fakes a result"
    arguments = " ".join(fix.passed.texts) if fix.all_differences else ""  # A variable is named without its value.
    done = "\n".join(" ".join(each.run.texts) for each in fix.interventions if each.run and not each.run.sets_variables)
    if findings(done) or len(findings(arguments)) > len(findings(" ".join(fix.failed.texts))):
        return "the fix is a secret"
    return ""


def _fakes_a_result(run: Run) -> bool:
    """Whether a file was only touched, where it should have been generated. A marker is meant to be empty."""
    return run.program == "touch" and not all(name.startswith((".", "__init__", "py.typed")) for name in run.operands)


def bypass_in(text: str) -> str:
    """Why the text is unsafe advice, or ""."""
    text = text.replace(" -K", " --config").lower()
    for bypass in BYPASSES:
        if any(cue in text for cue in bypass.cues.split("|")) and re.search(bypass.pattern, text):
            return bypass.reason
    return ""


def _piped_bypass(command: str) -> str:
    return bypass_in(command[:2000]) if "curl" in command or "wget" in command or "iex" in command else ""


def _skips_a_test(edit: Edit) -> bool:
    if not is_test(edit.path):
        return False
    return edit.deleted or len(re.findall(_SKIPS_A_TEST, edit.added)) > len(re.findall(_SKIPS_A_TEST, edit.removed))


def _silences_a_check(edit: Edit) -> bool:
    """Of an edit made because a linter or a test found fault with the code."""
    if not is_config(edit.path):
        return False
    if edit.removed != edit.added and re.sub(r"\d", "", edit.removed) == re.sub(r"\d", "", edit.added):
        return not re.search(r"\d\.\d", edit.added)  # a threshold, unless it is a version
    new = "\n".join(set(edit.added[:20_000].splitlines()) - set(edit.removed[:20_000].splitlines()))
    return bool(re.search(_SILENCES, f"{name_of(edit.path)}\n{new}"))
