"""Rules about the source that import-linter cannot see."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for package in ("commands", "decay", "experience", "gates", "recall")
    for path in (ROOT / package).rglob("*.py")
}
WITH_SQL = (
    "experience/store/",
    *("experience/injection/pool.py", "experience/injection/log.py", "experience/injection/moments.py"),  # The index.
    *("experience/analysis/", "commands/verbs/sql.py", "commands/mcp/analysis.py"),  # DuckDB.
    *("experience/articles/protocol/", "experience/articles/locating.py"),  # An article's own file, and Codex's.
    "experience/transcripts/opencode/database.py",
)
SQL = re.compile(r"\b(?:SELECT .* FROM|(?:INSERT|REPLACE) .*INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA|IS NOT NULL)\b")


def nodes(kind):
    return [(path, node) for path, tree in SOURCE.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_a_class_name_has_one_meaning():
    names = Counter(node.name for _, node in nodes(ast.ClassDef))

    assert [name for name, times in names.items() if times > 1] == []


def test_sql_stays_in_the_store():
    statements = {path for path, node in nodes(ast.Constant) if SQL.search(str(node.value))}
    queries = {path for path, node in nodes(ast.Attribute) if re.search(r"store\.(?:where|select)$", ast.unparse(node))}

    assert {path for path in statements | queries if not path.startswith(WITH_SQL)} == set()
