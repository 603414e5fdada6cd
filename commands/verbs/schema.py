import click

from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Span, Table, bold, dim
from experience.analysis.tables.schema import describe


@click.command(epilog=examples("schema", "schema --json"))
def schema() -> Reply:
    """Describe the views that `sql` can query, and the fields of each host's raw records."""
    described = describe()
    lines: list[Line | Table] = []
    for name, view in described.views.items():
        columns: list[list[Span]] = [[f"  {column.name}", dim(column.type), column.meaning] for column in view.columns]
        lines += [(bold(name), f": {view.meaning}"), Table([], columns), ""]
    for host, raw in described.hosts.items():
        fields = [[f"  {path}", meaning] for path, meaning in raw.fields.items()]
        lines += [(bold(f"Raw records of {host}"), dim(f", in {', '.join(raw.folders)}")), Table([], fields), ""]
    return Reply(described, lines[:-1])
