"""Which files one command may change. A program that we know nothing about may change any that it names."""

import re
from itertools import pairwise

from commands.hook.guard.places import OUR_FILES
from commands.hook.guard.verbs import OUR_PROGRAMS
from commands.hosts.apply_patch import patched_files
from commands.hosts.codex.adapter import EDIT_TOOL
from gates.shell import Invocation
from gates.shell.programs import cmdlet_of
from gates.shell.tables import INTERPRETERS

ONLY_READ = OUR_PROGRAMS | {
    *("[", "[[", "test", "cd", "pushd", "echo", "printf", "export", "basename", "dirname", "realpath", "readlink"),
    *("ls", "dir", "tree", "du", "df", "stat", "file", "wc", "lsof", "md5sum", "sha1sum", "sha256sum", "shasum"),
    *("cat", "tac", "bat", "nl", "head", "tail", "less", "more", "strings", "xxd", "od", "hexdump", "json.tool"),
    *("grep", "egrep", "fgrep", "rg", "ag", "jq", "cut", "uniq", "column", "diff", "cmp"),
    *("base64", "cksum", "b2sum", "sha512sum", "md5", "comm", "paste", "fold", "rev", "zcat", "eza", "exa", "getfacl"),
    *("which", "whereis", "fuser", "true", "sqldiff", "git ls-files", "git check-ignore", "git rev-parse"),
    *("git grep", "git log", "git diff", "git show", "git status"),
    "type",
}
_READING_CMDLETS = ("get-", "select-", "test-", "resolve-path", "join-path", "set-location")
WRITE_ONLY_WITH = {
    # The flags that make each program write. A short one may follow others, as in `-ni`.
    "sed": re.compile(r"-[a-zE]*i|--in-place"),
    "awk": re.compile(r"-i"),
    "sort": re.compile(r"-[a-z]*o|--output$"),
    "find": re.compile(r"-fprint|-fls"),  # What it deletes or runs depends on what it finds, which `reach` works out.
    "fd": re.compile(r"-[a-zA-Z]*[xX]|--exec"),
    "yq": re.compile(r"-[a-zA-Z]*i|--inplace"),
}
COPY = frozenset(("cp", "rsync", "scp"))
SHELLS = frozenset(("sh", "bash", "zsh", "dash"))

QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_FOLDERS = re.compile(r"(?<=/)[\w.-]++(?=/)")
"""The inner names of a path. One that is called `copy` or `save` writes nothing."""
_SQL_STRING = re.compile(r"'[^']*'")
_CHANGES_DATA = re.compile(
    r"\b(insert|update|delete|replace|drop|alter|create)\s|\bpragma \w+ ?=|\.(import|restore|read)\b", re.IGNORECASE
)
_CODE_THAT_WRITES = re.compile(
    r"""(?i)write|append|dump\(|remove|unlink|\brm|rename|replace|move|copy|trunc|delete|chmod|touch|save"""
    r"""|sqlite(?!.*mode=ro)|system|spawn|exec|popen|subprocess|["'](?:[wax>]|r[bt]?\+)[bt+>]*["']|os\.open""",
    re.DOTALL,
)


def written(call: Invocation, fed: str, handed: tuple[str, ...]) -> list[str]:
    """The words that may name a file that the command changes. `fed` is its input; `handed` is what `xargs` adds."""
    targets = [redirect.target.text for redirect in call.command.redirects if redirect.writes]
    targets += _values(call, "--output")
    return [*targets, *_by_program(call, fed, handed)]


def removed(call: Invocation, handed: tuple[str, ...]) -> list[str]:
    """The words that may name a folder that the command takes away with all that is in it."""
    removes = call.program == "rm" or cmdlet_of(call) == "remove-item"
    is_recursive = removes and any(re.match(r"-[a-zA-Z]*[rR]|--recursive", flag) for flag in call.flags)
    words = [*call.operands, *handed] if is_recursive or call.program == "trash" else []
    return [word for word in (call.operands[:-1] if call.program == "mv" else words) if word]


def is_inline_code(call: Invocation) -> bool:
    program = _program(call)
    return program in INTERPRETERS and program not in SHELLS


def _program(call: Invocation) -> str:
    return call.family.partition(" ")[0]


def _by_program(call: Invocation, fed: str, handed: tuple[str, ...]) -> list[str]:
    program = _program(call)
    if program in ONLY_READ or call.family in ONLY_READ or cmdlet_of(call).startswith(_READING_CMDLETS):
        return []
    if program in WRITE_ONLY_WITH and not any(WRITE_ONLY_WITH[program].match(flag) for flag in call.flags):
        return []
    if program in COPY and not any(flag == "-t" or flag.startswith("--target") for flag in call.flags):
        return list(call.operands[-1:])
    if program in ("tar", "zip") and (archive := _archive_made(call)) is not None:
        return archive
    if program == "sqlite3":
        return _databases(call, fed)
    if program == EDIT_TOOL:
        return list(patched_files("\n".join((*call.operands, fed))))
    named = [operand.removeprefix("of=") for operand in (*call.operands, *handed)]
    named += _values(call, "--target", "--directory", "-C")
    code = "\n".join((*(word.text for word in call.arguments), fed))
    if is_inline_code(call) and _CODE_THAT_WRITES.search(_FOLDERS.sub("", code)):
        named += _paths_in_code(code)
    return [word for word in named if word]


def _archive_made(call: Invocation) -> list[str] | None:
    """The word that names the new archive, if all that the command does is pack files into one."""
    words = [word.text for word in call.arguments]
    if any(re.fullmatch(r"--remove-files|--move|-[a-z]*m[a-z]*", word) for word in words):
        return None
    if call.program == "zip":
        return list(call.operands[:1])
    if not (words and re.fullmatch(r"-?[a-zA-Z]*c[a-zA-Z]*|--create", words[0])):
        return None
    after_f = [name for flag, name in pairwise(words) if re.fullmatch(r"-?[a-zA-Z]*f[a-zA-Z]*|--file", flag)]
    return after_f[:1] + _values(call, "--file")


def _values(call: Invocation, *flag_starts: str) -> list[str]:
    return [value for flag in call.flags if flag.startswith(flag_starts) and (value := flag.partition("=")[2])]


def _databases(call: Invocation, fed: str) -> list[str]:
    has_input = call.command.before == "|" or any(redirect.operator == "<" for redirect in call.command.redirects)
    runs_unseen_script = has_input and not fed
    sql = "\n".join((*call.operands, fed))
    if "-readonly" in call.flags or not (runs_unseen_script or _CHANGES_DATA.search(_SQL_STRING.sub("", sql))):
        return []
    files = [word for word in (*call.operands, *QUOTED.findall(sql)) if not _CHANGES_DATA.search(word)]
    return [file.removeprefix("file:").partition("?")[0] for file in files]


def _paths_in_code(code: str) -> list[str]:
    """The strings of inline code, and our store's path if the code looks up our home and names a file of ours."""
    strings = QUOTED.findall(code)
    if "EXPERIENCE_HOME" in code and any(string.lstrip("/").startswith(OUR_FILES) for string in strings):
        strings.append(f"$EXPERIENCE_HOME/{OUR_FILES[0]}")
    return strings
