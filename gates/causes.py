"""Broad kinds of trouble, told from the wording that most tools share.

A kind helps to pick the telling line and to word a title. It is never needed for a lesson: a fix for trouble of no
known kind is learned all the same.
"""

import re
from functools import cache, lru_cache


class Cause:
    """One kind of trouble. The pattern reads a lower-case line, and runs only if one of the cues is in it."""

    __slots__ = ("cues", "in_code", "name", "pattern")

    def __init__(self, name: str, cues: str, pattern: str = "", *, in_code: bool = False) -> None:
        self.name, self.cues, self.pattern, self.in_code = name, tuple(cues.split("|")), pattern, in_code

    def __repr__(self) -> str:
        return f"<{self.name}>"


GLOB = Cause("glob", "no matches found:")
NO_COMMAND = Cause(
    "no command",
    "not found|not recognized|unknown command:|no version is set|未找到命令|不是内部或外部命令|bad interpreter|execution error"
    "|failed to spawn",
    r"command not found|^(?:\S+: (?:line )?\d+: )?[^\s:]+: not found$|not recognized as|(?:binary|executable)"
    r"(?: file)? not found|fish: unknown|no version is set|未找到命令|不是内部或外部命令|bad interpreter"
    r"|execution error: no such file|^\w+ was not found;|failed to spawn: `",
)
NO_OPTION = Cause(
    "no option",
    "option|flag|argument|switch|parameter|command|script|task|target|recipe|field",
    r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such|missing) "
    r"(?:[\w-]+ )?(?:option|flag|argument|switch|(?:sub)?command|script|task|field)s?\b(?! type| of type)"
    r"|flag provided but not defined|(?:script|task|command) \S+ (?:not found|is not defined|could not be found)"
    r"|script not found|no rule to make target|not a \w+ command|parameter cannot be found|not contain recipe"
    r"|find a script named|(?:option|flag) \S+ (?:was|has been) (?:replaced|removed|renamed)",
)
NO_PACKAGE = Cause(
    "no package",
    "module|package|gem|load such file|dependency|shared librar|not installed|library not loaded",
    r"no module named|(?:cannot|can't|could not|unable to) (?:find|resolve|locate) (?:module|package|gem)|module_not_found"
    r"|cannot load such file|as a \w+ dependency|loading shared librar|not installed|library not loaded",
)
DENIED = Cause(
    "denied", "permission denied|not permitted|access is denied|read-only file system|eacces|eperm|access denied"
)
NETWORK = Cause(
    "network",
    "could not resolve host|no such host| enotfound|eai_again|error connecting to|network is unreachable|getaddrinfo"
    "|failure in name resolution|nodename nor servname|name or service not known|dns error",
)
NO_SERVICE = Cause(
    "no service",
    "connection refused|econnrefused|cannot connect to|can't connect to|could not connect to|failed to connect to",
)
PORT_TAKEN = Cause("port taken", "already in use|eaddrinuse|port is already allocated")
NO_PATH = Cause(
    "no path",
    "no such file or directory|is a directory|not a directory|enoent|cannot find path|did not match any file"
    "|file or directory not found|can't open file|没有那个文件或目录",
)
SETUP = Cause(
    "setup",
    "version|environment|configur|not set|unset|memory|out of date|out of sync|migrat|lock|.git|upstream",
    r"(?:unsupported|incompatible|requires?|required|wrong) .{0,40}(?:version|environment)|environment variable"
    r"|externally.managed|no \S+ configuration|not configured|\b(?:is|are) not set|out of memory|out of (?:date|sync)"
    r"|pending migration|migrations are pending|not a git repository|no upstream",
)
SHELL_SYNTAX = Cause(
    "shell syntax",
    "parse error near|syntax error near|bad substitution|unexpected eof while looking|unmatched '|unmatched \""
    "|read-only variable|valid statement separator|== not found",
)
UNFORMATTED = Cause(
    "unformatted",
    "format|code style|diff in |modified by",
    r"not (?:\w+ )?formatted|be (?:re)?formatted|would reformat|code style is|formatter would|format\w* (?:violat|issue)"
    r"|^diff in \S+|files were modified by",
)
TAKEN = Cause("taken", "already exists|not empty|nothing to commit|no changes added")
TRANSIENT = Cause(
    "transient",
    "time|reset|429|50|pending|temporar|try again|rate limit|aborted|hang up|in progress",
    r"timed? ?out|econnreset|connection reset|rate limit|(?:http|status|error|code):? e?(?:429|50[234])\b"
    r"|\bpending\b|temporar(?:il)?y|try again|network aborted|hang up|still in progress",
)
ASSERTION = Cause(
    "assertion",
    "assert|expect|want|fail",
    r"assert|\bexpected\b.*\b(?:got|but|to|received|actual)\b|\bexpect\(|, want\b|\bwant[:=]"
    r"|^\W*fail(?:ed)?:? +\S*(?:test|spec)",
    in_code=True,
)
SOURCE = Cause(
    "source",
    ":|(",
    r"\.[a-z]{1,6}(?::\d+:\d+|\(\d+,\d+\)|:\[\d+,\d+\]|:\d+: error)|^error\[e\d|\b(?:syntax|type|name|attribute|key|index"
    r"|reference|indentation|zerodivision|compile|nomethod)error\b|nullpointer|undefined (?:function|variable|method)",
    in_code=True,
)
CONFLICT = Cause("conflict", "could not apply|merge conflict|fix conflicts", in_code=True)

CAUSES = (
    *(GLOB, NO_COMMAND, NETWORK, DENIED, PORT_TAKEN, NO_SERVICE, NO_PACKAGE, SHELL_SYNTAX, UNFORMATTED, SOURCE),
    *(NO_OPTION, NO_PATH, SETUP, ASSERTION, CONFLICT, TAKEN, TRANSIENT),
)
"""The first that fits is taken."""
PASSING = (TAKEN, TRANSIENT)
"""A run that went well may mention these too."""
_MISSING_PROGRAM = (
    r"(?:command not found:|[Uu]nknown command:|for command|for shim:|to spawn: `|未找到命令[:：]) ?([\w.+/-]+)",
    r"([\w.+/-]{1,60})['\"]?[:：] ?(?:command not found|not found|未找到命令|executable file)",
    r"([\w.+/-]{1,60})['\"]? (?:is not recognized|不是内部)",
)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def missing_program(symptom: str) -> str:
    """The program that a `NO_COMMAND` symptom names, if it names one."""
    for pattern in _MISSING_PROGRAM:
        if named := _pattern(pattern).search(symptom[-400:]):
            return named[1].rpartition("/")[2]
    return ""


@lru_cache(maxsize=1024)
def cause_of(line: str) -> Cause | None:
    line = line[:400].lower()
    for cause in CAUSES:
        for cue in cause.cues:
            if cue in line:
                if not cause.pattern or _pattern(cause.pattern).search(line):
                    return cause
                break
    return None
