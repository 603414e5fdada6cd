"""Broad kinds of trouble, told from the wording that most tools share.

A kind helps to pick the telling line and to word a title. It is never needed for a lesson: a fix for trouble of no
known kind is learned all the same.
"""

from functools import lru_cache

from gates.patterns import any_of, holds_any


class Cause:
    """One kind of trouble. A lower-case line has it if it holds one of the cues and fits its patterns, if any."""

    __slots__ = ("cues", "in_code", "lasts", "name", "pattern")

    def __init__(self, name: str, cues: str, *patterns: str, in_code: bool = False, lasts: bool = False) -> None:
        self.name, self.cues, self.in_code = name, tuple(cues.split("|")), in_code
        self.lasts = lasts
        """Whether it is a fact about the machine or a tool, which the next session will meet too."""
        self.pattern = any_of(*patterns) if patterns else None

    def __repr__(self) -> str:
        return f"<{self.name}>"


GLOB = Cause("glob", "no matches found:")
NO_COMMAND = Cause(
    "no command",
    "not found|not recognized|unknown command:|no version is set|命令|execution error|failed to spawn",
    r"command not found|not recognized as|fish: unknown",
    r"^(?!remote:|error:|fatal:|gh:)(?:\S+: (?:line )?\d+: )?[^\s:]+: not found$",
    r"(?:binary|executable)(?: file)? not found|^\w+ was not found;|no version is set",
    r"execution error: no such file|failed to spawn: `",
    r"未找到命令|不是内部或外部命令",
    lasts=True,
)
NO_OPTION = Cause(
    "no option",
    "option|flag|argument|switch|parameter|command|script|task|target|recipe|field",
    r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such|missing) (?:[\w-]+ )?"
    r"(?:option|flag|argument|switch|(?:sub)?command|script|task|field)s?\b(?! type| of type)",
    r"(?:script|task|command) \S+ (?:not found|is not defined|could not be found)|script not found|find a script named",
    r"no rule to make target|not a \w+ command|not contain recipe",
    r"flag provided but not defined|parameter cannot be found",
    r"(?:option|flag) \S+ (?:was|has been) (?:replaced|removed|renamed)",
    lasts=True,
)
NO_PACKAGE = Cause(
    "no package",
    "module|package|gem|load such file|dependency|shared librar|not installed|library not loaded",
    r"no module named|module_not_found|cannot load such file|as a \w+ dependency|not installed",
    r"(?:cannot|can't|could not|unable to) (?:find|resolve|locate) (?:module|package|gem)",
    r"loading shared librar|library not loaded|module provid\w+ package",
    lasts=True,
)
DENIED = Cause(
    "denied",
    "permission denied|not permitted|access is denied|read-only file system|eacces|eperm|access denied",
    lasts=True,
)
NETWORK = Cause(
    "network",
    "could not resolve host|no such host| enotfound|eai_again|error connecting to|network is unreachable|getaddrinfo"
    "|failure in name resolution|nodename nor servname|name or service not known|dns error",
)
NO_SERVICE = Cause(
    "no service",
    "connection refused|econnrefused|cannot connect to|can't connect to|could not connect to|failed to connect to",
    lasts=True,
)
PORT_TAKEN = Cause("port taken", "already in use|eaddrinuse|port is already allocated")
NO_PATH = Cause(
    "no path",
    "no such file or directory|is a directory|not a directory|enoent|cannot find path|did not match any file"
    "|file or directory not found|can't open file|没有那个文件或目录",
)
SETUP = Cause(
    "setup",
    "version|environment|configur|not set|memory|out of date|out of sync|migrat|git repo|upstream",
    r"(?:unsupported|incompatible|requires?|required|wrong) .{0,40}(?:version|environment)",
    r"environment variable|externally.managed|no \S+ configuration|not configured|\b(?:is|are) not set",
    r"out of (?:memory|date|sync)|pending migration|migrations are pending|not a git repository|no upstream",
    lasts=True,
)
SHELL_SYNTAX = Cause(
    "shell syntax",
    "parse error near|syntax error near|bad substitution|unexpected eof while looking|unmatched '|unmatched \""
    "|read-only variable|valid statement separator|== not found",
)
UNFORMATTED = Cause(
    "unformatted",
    "format|code style|diff in |modified by",
    r"not (?:\w+ )?formatted|be (?:re)?formatted|would reformat|formatter would|format\w* (?:violat|issue)",
    r"code style is|^diff in \S+|files were modified by",
    lasts=True,
)
TAKEN = Cause("taken", "already exists|not empty|nothing to commit|no changes added")
TRANSIENT = Cause(
    "transient",
    "time|reset|429|50|pending|temporar|try again|rate limit|aborted|hang up|in progress",
    r"timed? ?out|econnreset|connection reset|network aborted|hang up",
    r"rate limit|(?:http|status|error|code):? e?(?:429|50[234])\b",
    r"\bpending\b|still in progress|temporar(?:il)?y|try again",
)
ASSERTION = Cause(
    "assertion",
    "assert|expect|want|fail",
    r"assert|\bexpected\b.*\b(?:got|but|to|received|actual)\b|\bexpect\(|, want\b|\bwant[:=]",
    r"^\W*fail(?:ed)?:? +\S*(?:test|spec)",
    in_code=True,
)
SOURCE = Cause(
    "source",
    ":|(",
    r"\.[a-z]{1,6}(?::\d+:\d+|\(\d+,\d+\)|:\[\d+,\d+\]|:\d+: error)|^error\[e\d",
    r"\b(?:syntax|type|name|attribute|key|index|reference|indentation|zerodivision|compile|nomethod)error\b",
    r"nullpointer|undefined (?:function|variable|method)",
    in_code=True,
)
CONFLICT = Cause("conflict", "could not apply|merge conflict|fix conflicts|not mergeable", in_code=True)

CAUSES = (
    *(GLOB, NO_COMMAND, NETWORK, DENIED, PORT_TAKEN, NO_SERVICE, NO_PACKAGE, SHELL_SYNTAX, UNFORMATTED, SOURCE),
    *(NO_OPTION, NO_PATH, SETUP, ASSERTION, CONFLICT, TAKEN, TRANSIENT),
)
"""The first that fits is taken."""
NAMED = {cause.name: cause for cause in CAUSES}
PASSING = (TAKEN, TRANSIENT)
"""A run that went well may mention these too."""

_MISSING_PROGRAM = (
    any_of(
        r"(?:command not found:|[Uu]nknown command:|for command|for shim:|to spawn: `|未找到命令[:：]) ?([\w.+/-]+)"
    ),
    any_of(r"([\w.+/-]{1,60})['\"]?[:：] ?(?:command not found|not found|未找到命令|executable file)"),
    any_of(r"([\w.+/=-]{1,60})['\"]? (?:is not recognized|不是内部)"),
)


def missing_program(symptom: str) -> str:
    """The program that a `NO_COMMAND` symptom names, if it names one."""
    for pattern in _MISSING_PROGRAM:
        if named := pattern().search(symptom[-400:]):
            return named[1].rpartition("/")[2]
    return ""


@lru_cache(maxsize=1024)
def cause_of(line: str) -> Cause | None:
    line = line[:400].lower()
    for cause in CAUSES:
        if holds_any(line, cause.cues) and (cause.pattern is None or cause.pattern().search(line)):
            return cause
    return None
