"""The commands and files that a few words of prose name, as the texts of stop patterns."""

import re
from collections.abc import Set

from gates.correction.subjects import RIVAL_PROGRAMS
from gates.patterns import vocabulary
from gates.shell.programs import WRAPPER_STEMS
from gates.shell.tables import INTERPRETERS, SUBCOMMANDS, VALUED_FLAGS

_PROGRAMS = frozenset(
    name.split()[0] for name in (*SUBCOMMANDS, *WRAPPER_STEMS, *INTERPRETERS, *VALUED_FLAGS, *RIVAL_PROGRAMS)
) | vocabulary("python3 cat cd rm mv cp find curl wget ssh scp rsync chmod chown kill pkill killall eslint prettier")
_ALSO_ENGLISH = vocabulary("make go just next task time find command head mix stack bundle env kill nice coverage arch")
_PROSE = vocabulary(
    """a an any anything the this that it my our your here in inside on at to for by with without from or and nor but
    unless except until directly again anymore ever please instead yourself manually only always too is are was were
    over against outside everywhere commands command cli"""
)
_MOST_SUBCOMMANDS = 3
_SPELLINGS = (
    ("git add", ("-A", "--all")),
    ("git push", ("-f", "--force")),
    ("git commit", ("-n", "--no-verify")),
    ("git commit", ("-a", "--all")),
    ("npm", ("install", "i")),
    ("", ("pip", "pip3")),
    ("", ("python", "python3")),
)
"""After the first words, each of the others means the same."""

_TOKEN = r"`[^`]+`|[^\s,`]+|,"
_VERB = r"(?i)(?:(?P<run>run|running|execut(?:e|ing))|use|using|call(?:ing)?|pass(?:ing)?|do(?:ing)? an?) "
_ADVICE = r"(?i)(?:^|[,;:])\s*|(?<![\w-])(?:uses?|using|prefer|(?P<weak>run|with|via|through)) "
_ADVERBS = r"(?i)(?<!\S)(?:directly|automatically|manually|auto|yourself|by hand|again|please|be(?= \w+ing))(?!\S)"
_EDIT = r"(?i)(?:edit|touch|modify|chang|overwrit|writ)(?:e|ing)? "
_PATH = (
    r"(?i)(?:(?:the|any|anything|files?|to|in|inside|under) )*"
    r"`?(?P<path>[\w.*/-]+)`?(?P<folder> (?:folder|directory|dir)\b)?"
)
_FILE = r".*/.*|.*\w\.[A-Za-z]\w*|\*?\.[A-Za-z][\w.*-]*"
_GIT_ACTION = (
    r"(?i)(?:(?P<force>force[ -]?)?(?P<verb>push|commit|amend|rebas|stash|merg)(?:e|es|t?ing)?)\b"
    r"(?: (?:anything|(?:my |your |the )?(?:changes|code|commits)))?"
    r"(?: (?:straight )?(?:to|on|onto) (?:the )?(?:origin[ /])?(?P<branch>.*))?"
)
_BRANCH = r"`([\w./-]+)`|\b(main|master|trunk|develop|dev|staging|production)\b|([\w./-]+)(?= branch\b)"
_OR = r"(?:\s*(?:,|/(?=push)|\b(?:n?or|and)\b)\s*)+"


def commands_named(words: str, seen: Set[str]) -> tuple[list[str], str]:
    """What the words start by naming, and the words that are left. `seen` are more names of programs."""
    words = " ".join(re.sub(_ADVERBS, "", words).split())
    if edit := re.match(_EDIT, words):
        return _paths(words, edit.end())
    if redirect := re.match(r"(?i)redirect(?:ing)? (?:\w+ )?to `?(nul|\S*[./]\w+)\b", words):
        return [f"* > {redirect[1]}"], ""
    if actions := _git_actions(words):
        return actions
    verb = re.match(_VERB, words)
    tokens = re.findall(_TOKEN, words[verb.end() if verb else 0 :])
    found = []
    while command := _command(tokens, seen, bool(verb), is_run=bool(verb and verb["run"])):
        found.append(command)
        if tokens[:1] not in ([","], ["or"], ["and"], ["nor"]):
            break
        while tokens[:1] in ([","], ["or"], ["and"], ["nor"]):
            del tokens[0]
    return found, " ".join(tokens) + " "


def advised_in(words: str, seen: Set[str], *, beside_a_ban: bool) -> list[str]:
    """The commands that the words ask for. A clause that only starts with a program must be nothing but a command.

    "Run npm test" replaces nothing, and chooses no package manager, unless it stands `beside_a_ban`.
    """
    found: list[str] = []
    words = words.strip()
    for lead in re.finditer(_ADVICE, words):
        tokens = re.findall(_TOKEN, re.split(r";|: ", words[lead.end() :])[0])
        is_asked = bool(lead[0].strip(",;: "))
        command = _command(tokens, seen, is_asked, is_run=is_asked and bool(seen))
        is_a_mention = lead["weak"] and (not beside_a_ban or any(each.endswith(f"run {command}") for each in found))
        if command and not command.startswith("*") and not is_a_mention and (is_asked or tokens[:1] in ([], [","])):
            found.append(command)
    return found


def spellings(command: str) -> list[str]:
    """The pattern's text, and the other ways to type the same command."""
    found, words = [command], command.split()
    for start, same in _SPELLINGS:
        if command.startswith(start) and (word := next((each for each in words if each in same), "")):
            found += [" ".join(other if each == word else each for each in words) for other in same if other != word]
    return found


def _command(tokens: list[str], seen: Set[str], after_verb: bool, *, is_run: bool) -> str:
    """Takes the command that the tokens start with off them. Returns "" if they start with prose.

    A program's name that is also an English word counts only `after_verb`. Any code counts if it `is_run`.
    """
    if not tokens:
        return ""
    is_quoted = tokens[0].startswith("`")
    if is_quoted:
        words = tokens[0].strip("`").split() or [""]
    else:
        ends = (at for at, each in enumerate(tokens) if each.lower() in _PROSE or each[0] in ",`" or not each.isascii())
        words = tokens[: next(ends, len(tokens))] or [""]
    program = words[0].lower() if words[0].lower() in _PROGRAMS else words[0]
    has_flag = any(re.match(r"--?[A-Za-z]", word) for word in words)
    is_known = (program in seen or program in _PROGRAMS) and (after_verb or is_quoted or program not in _ALSO_ENGLISH)
    is_path = program.startswith("./") or "/bin/" in program
    if not program or not (is_known or (is_run and is_quoted) or is_path or (has_flag and (after_verb or is_quoted))):
        return ""
    plain = [word for word in words[1:] if word.isalpha()]
    takes_words = program in SUBCOMMANDS or program in WRAPPER_STEMS or program in seen or is_path
    if not (is_quoted or has_flag) and len(plain) > (_MOST_SUBCOMMANDS if takes_words else 0):
        return ""  # such as "bash arrays"
    del tokens[: 1 if is_quoted else len(words)]
    if not program.startswith("-"):
        return " ".join([program, *words[1:]])
    rest = tokens[1:] if tokens[:1] in (["to"], ["with"], ["on"]) else []
    if owner := _command(rest, seen, after_verb=True, is_run=False):  # "Don't pass --force to git push."
        tokens[:] = rest
    return " ".join([owner or "*", *words])


def _paths(words: str, at: int) -> tuple[list[str], str]:
    """Only those that are the verb's object: "the version in package.json" leaves the rest of that file free."""
    found = []
    while named := re.compile(_PATH).match(words, at):
        if named["folder"] or named["path"].endswith("/"):
            found.append(f"edit:{named['path'].rstrip('/')}/*")
        elif re.fullmatch(_FILE, named["path"]):
            found.append(f"edit:{named['path']}")
        else:
            break
        at = named.end()
        if not (more := re.compile(_OR).match(words, at)):
            break
        at = more.end()
    return found, words[at:]


def _git_actions(words: str) -> tuple[list[str], str] | None:
    """Of "commit or push" and "force push to main". "Commit secrets" names nothing that a command shows."""
    found, at = [], 0
    while action := re.compile(_GIT_ACTION).match(words, at):
        verb = action["verb"].lower()
        command = {"amend": "git commit --amend", "rebas": "git rebase", "merg": "git merge"}.get(verb, f"git {verb}")
        command += " --force" * bool(action["force"])
        if action["branch"]:
            named = re.split(r" (?:unless|without|except)\b", action["branch"])[0]
            branches = ["".join(each) for each in re.findall(_BRANCH, named)] if verb == "push" else []
            return [f"{command} * {ref}{branch}" for branch in branches for ref in ("", "*:")], ""
        found.append(command)
        at = action.end()
        if not (more := re.compile(_OR).match(words, at)):
            break
        at = more.end()
    rest = words[at:].strip()
    if found and (flag := re.fullmatch(r"(?:with |using )?`?(--?[\w-]+)`?", rest)):
        return [f"{command} {flag[1]}" for command in found], ""
    is_whole = re.match(r"(?i)$|(?:unless|except|without|until|before|here|anymore|in this|from now)\b", rest)
    return (found, rest) if found and is_whole else None
