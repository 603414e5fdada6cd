import json
from typing import Unpack

import click

from commands.cli.arguments import FREE_TEXT, examples
from commands.cli.reply import Reply, Table, count, dim
from commands.cli.request import Request
from commands.verbs._scope import Scope, nothing_found, scoped, studying
from experience.analysis.tables.queries import needs_transcripts

_WIDEST = 120


@click.command(
    context_settings=FREE_TEXT,  # A query can start with a comment.
    epilog=examples(
        'sql "SELECT name, count(*) FROM calls GROUP BY 1 ORDER BY 2 DESC"',
        """sql "SELECT type, count(*) FROM read_ndjson_auto('session.jsonl') GROUP BY 1" --json""",
    ),
)
@click.argument("query")
@scoped
@click.pass_obj
def sql(request: Request, /, query: str, **scope: Unpack[Scope]) -> Reply:
    """Run a DuckDB query over the views that `schema` describes, or over raw files.

    The views hold the transcripts at PATH, or else this project's history. Long values are whole only with --json.
    """
    with studying(request, scope, read=needs_transcripts(query)) as history:
        answer = history.query(query)
    if needs_transcripts(query) and not history.size:
        request.say(nothing_found(request, scope, "sql QUERY"))
    table = Table(answer.columns, [[_cell(value) for value in row.values()] for row in answer.rows])
    return Reply(answer.rows, [table, dim(count(len(answer.rows), "row"))])


def _cell(value: object) -> str:
    text = " ".join((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).split())
    return text if len(text) <= _WIDEST else text[: _WIDEST - 1] + "…"
