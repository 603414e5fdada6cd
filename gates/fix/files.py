"""What kind of file an edit touched, and the short facts that a change to a config file comes down to."""

import posixpath
import re
from functools import lru_cache

from gates.patterns import vocabulary
from gates.redaction import redact
from gates.redaction.credentials import MASK
from gates.shell.runs import mentions
from gates.trace import Edit

_CONFIG_ENDINGS = (
    *(".toml", ".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties", ".gradle", ".gradle.kts", ".lock", ".mod"),
    *(".csproj", ".fsproj", ".sln", ".props", ".targets", ".gemspec", ".cabal", ".nix", ".tfvars", ".xcconfig", ".env"),
    *(".config", ".neon", ".dist", ".jsonc", ".plist"),
)
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_CONFIG_NAMES = vocabulary(
    """makefile justfile dockerfile gemfile podfile pipfile procfile brewfile rakefile cmakelists.txt pom.xml
    phpunit.xml mix.exs setup.py package.swift build.sbt build.zig package.json composer.json deno.json global.json
    go.work biome.json turbo.json nx.json angular.json versions.tf providers.tf"""
)
_CONFIG_WORDS = ("config", "settings", "requirements", "constraints", "dockerfile")
_CODE_ENDINGS = (
    *(".py", ".go", ".rs", ".js", ".jsx", ".ts", ".tsx", ".rb", ".java", ".kt", ".cs", ".php", ".swift", ".ex", ".exs"),
    *(".c", ".h", ".cpp", ".vue", ".md"),
)
_NOTE_ENDINGS = (".md", ".mdx", ".rst", ".txt", ".log", ".adoc")
_DATA_FOLDERS = frozenset({"fixtures", "testdata", "__snapshots__", "__fixtures__", "locales", "schemas"})
_SCAFFOLDING = vocabulary("config dependency dependencies devDependencies groupId version scope end do name import")
_IS_NOT_THERE = r"(?i)n[o']t (?:find|found|exist)|no such file"
_MOST_FACTS = 3


def name_of(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def is_config(path: str) -> bool:
    """A manifest or a tool's settings: it says how the project is built and run, not what it does."""
    *folders, name = path.lower().replace("\\", "/").split("/")
    if name in _CONFIG_NAMES:
        return True
    is_for_tests = name.startswith(".env") or name.endswith(_SETTINGS_ENDINGS)  # as `tsconfig.test.json` is
    if (is_test(name) and name.count(".") != 1 and not is_for_tests) or _DATA_FOLDERS.intersection(folders):
        return False
    if name.startswith(".") or name.endswith(_CONFIG_ENDINGS) or ".config." in name or folders[-1:] == ["config"]:
        return not name.endswith((".go", ".rs", ".java", ".md")) and not (name.endswith(".ts") and name.count(".") == 1)
    return any(word in name for word in _CONFIG_WORDS) and not name.endswith(_CODE_ENDINGS)


def is_code(path: str) -> bool:
    return path.endswith(_CODE_ENDINGS) and is_source(path)


def is_test(path: str) -> bool:
    return bool(re.search(r"(?:^|[/\\_.])(?:tests?|specs?)(?:[/\\_.]|$)|[a-z]Tests?\.", path))


def is_scratch(path: str, root: str) -> bool:
    return path.startswith(("/tmp/", "/private/tmp/", "/var/folders/")) and not path.startswith(root or "\0")


def is_source(path: str) -> bool:
    """Whatever is neither configuration nor prose can hold an ordinary bug."""
    return not is_config(path) and not path.lower().endswith(_NOTE_ENDINGS)


def was_missing(edit: Edit, symptom: str) -> bool:
    """Whether the edit wrote the file that the symptom says is not there."""
    name = name_of(edit.path)
    is_named = mentions(symptom, name) or ("." in name[1:].rpartition(".")[0] and name.rpartition(".")[0] in symptom)
    return not edit.removed and is_named and bool(re.search(_IS_NOT_THERE, symptom))


def facts(edit: Edit, hint: str) -> tuple[str, tuple[str, ...]]:
    """What an edit did to a config file: a verb, and the few names of keys, flags or packages. Never their values.

    Names that `hint` (the failure's output) also holds come first, and alone if there are any.
    """
    before, after = _lines(edit.removed), _lines(edit.added)
    added = [line for line in after if line not in before]
    removed = [line for line in before if line not in after]
    had, has = _names(removed), _names(added)
    if new := [name for name in has if name not in had]:
        verb, names = "Add", new
    elif gone := [name for name in had if name not in has]:
        verb, names = "Remove", gone
    else:
        verb, names = "Change", has
    lowered = hint.lower()
    names = [name for name in names[:200] if name not in _SCAFFOLDING] or names
    told = [name for name in names if mentions(lowered, name.lower())]
    return verb, tuple((told or names)[:_MOST_FACTS])


@lru_cache(maxsize=16)
def _lines(text: str) -> dict[str, None]:
    """A line of a private key looks just like a package's name, so the text is redacted whole."""
    lines = (line.strip().rstrip(",") for line in redact(text).replace(MASK, "")[:20_000].splitlines())
    return dict.fromkeys(line[:300] for line in lines if line and not line.startswith(("#", "//", "<!--", "; ")))


_NAME = r"[A-Za-z@][\w@./-]{1,60}"
_NAMED_BY = (
    rf"<artifactId>({_NAME})|Include=\"({_NAME})",
    rf"^(?:gem|pod|require|\w*[iI]mplementation|api|plugin|id)[ (]+['\"]?({_NAME}(?::{_NAME})?)",
    rf"^(?:export |ENV |ARG )?[-\s{{\[<:\"']*({_NAME})(?:[\"']?\s*[:=>,\]<~^!\[]|[\"']?\]?$|[\"']? v?\d)",
)
"""A dependency in the manifests that bury it in a line, else the key or bare name that a line starts with."""


def _names(lines: list[str]) -> list[str]:
    names: list[str] = []
    for line in lines:
        for pattern in _NAMED_BY:
            if found := re.search(pattern, line):
                names.append(found[found.lastindex or 0])
                break
        names += re.findall(r"(?<![\w-])--[a-z][\w-]{1,40}", line)
    return list(dict.fromkeys(names))


def folder_name(folder: str, root: str) -> str:
    """Relative to the project's root, where it is inside it."""
    root = posixpath.normpath(root.replace("\\", "/")) if root else ""
    if folder == root:
        return "."
    return folder.removeprefix(root + "/") if root else folder
