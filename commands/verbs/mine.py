"""`mine ...`: process mining. Each command also answers to the name that its function has in Python and MCP."""

from itertools import groupby
from typing import Unpack

import click
from attrs import asdict

from commands.cli.arguments import Function, examples
from commands.cli.reply import Line, Reply, Table, bold, count, dim
from commands.cli.request import Request
from commands.verbs._scope import Scope, nothing_found, scoped, studying
from experience import textfile
from experience.analysis.mining.clusters import cluster_sessions
from experience.analysis.mining.model import ProcessModel, check_conformance, discover_process_model
from experience.analysis.mining.patterns import find_frequent_patterns
from experience.analysis.mining.sequence import LEVELS, ToolSequence

_LONG_NAMES = {
    "extract_tool_sequences": "sequences",
    "discover_process_model": "model",
    "check_conformance": "conformance",
    "find_frequent_patterns": "patterns",
    "cluster_sessions": "clusters",
}
_POSITIVE = click.IntRange(min=1)
_STEPS_SHOWN, _TRANSITIONS_SHOWN, _DEVIATIONS_SHOWN = 8, 30, 3


class _Methods(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _LONG_NAMES.get(cmd_name.replace("-", "_"), cmd_name))


def _levelled(verb: Function) -> Function:
    meaning = "Tell steps apart by tool, or shell calls by their commands too."
    return click.option("--level", type=click.Choice(LEVELS), default="tool", show_default=True, help=meaning)(verb)


@click.group(cls=_Methods, invoke_without_command=True, epilog=examples("mine patterns --level command"))
@click.pass_context
def mine(context: click.Context) -> Reply | None:
    """Find patterns in the agent's tool calls: in transcript files or folders, or else in this project's history."""
    return None if context.invoked_subcommand else Reply(list(_LONG_NAMES.values()), [context.get_help()])


@mine.command(epilog=examples("mine sequences --json"))
@scoped
@_levelled
@click.pass_obj
def sequences(request: Request, /, level: str, **scope: Unpack[Scope]) -> Reply:
    """List what each session and subagent did, in order."""
    found = _sequences(request, scope, level)
    rows = [[_who(each.session, each.agent), f"{len(each.activities):,}", _opening(each)] for each in found]
    return Reply(found, [Table(["session", "steps", "starting with"], rows)])


@mine.command(epilog=examples("mine model --min-count 5 --mermaid", "mine model good-sessions/ --out model.json"))
@scoped
@_levelled
@click.option("--min-count", type=_POSITIVE, default=1, help="Leave out transitions seen fewer times.")
@click.option("--mermaid", is_flag=True, help="Print a Mermaid graph.")
@click.option("--out", type=click.Path(dir_okay=False), help="Save the model for `conformance`, never over a file.")
@click.pass_obj
def model(
    request: Request, /, level: str, min_count: int, mermaid: bool, out: str | None, **scope: Unpack[Scope]
) -> Reply:
    """Count which step follows which."""
    found = discover_process_model(_sequences(request, scope, level), min_count)
    if out and found.sequences:
        request.say([f"Saved the model as {textfile.create(out, found.to_json())}"])
    shown = found.transitions[:_TRANSITIONS_SHOWN]
    rows = [[step.source, step.target, f"{step.count:,}", f"{step.probability:.0%}"] for step in shown]
    total = dim(
        f"{len(shown)} of {count(len(found.transitions), 'transition')} in {count(found.sequences, 'sequence')}"
    )
    data = {**asdict(found), "mermaid": found.mermaid}
    return Reply(data, [found.mermaid] if mermaid else [Table(["from", "to", "times", "share"], rows), total])


@mine.command(epilog=examples("mine conformance --model model.json --since 2026-03-01"))
@scoped
@click.option("--model", "saved", type=click.Path(), required=True, help="A file saved by `mine model --out`.")
@click.pass_obj
def conformance(request: Request, /, saved: str, **scope: Unpack[Scope]) -> Reply:
    """See how well each session keeps to a saved model, the worst first."""
    expected = ProcessModel.from_json(textfile.read(saved))
    results = check_conformance(_sequences(request, scope, expected.level), expected)
    rows = [
        [
            _who(result.session, result.agent),
            f"{result.fitness:.1%}",
            ", ".join(f"{step.source} → {step.target}" for step in result.deviations[:_DEVIATIONS_SHOWN]),
        ]
        for result in results
    ]
    total = f"{sum(result.conforms for result in results):,} of {count(len(results), 'sequence')} conform."
    return Reply(results, [Table(["session", "fitness", "commonest steps outside the model"], rows), total])


@mine.command(epilog=examples("mine patterns --level command --min-length 3"))
@scoped
@_levelled
@click.option("--min-support", type=_POSITIVE, default=2, show_default=True, help="In at least so many sequences.")
@click.option("--min-length", type=_POSITIVE, default=2, show_default=True, help="Of at least so many steps.")
@click.option("--max-length", type=_POSITIVE, default=5, show_default=True, help="Of at most so many steps.")
@click.option("--limit", type=_POSITIVE, default=50, show_default=True, help="The most to list.")
@click.pass_obj
def patterns(
    request: Request,
    /,
    level: str,
    min_support: int,
    min_length: int,
    max_length: int,
    limit: int,
    **scope: Unpack[Scope],
) -> Reply:
    """Find steps that many sessions take in the same order, with anything in between."""
    found = find_frequent_patterns(_sequences(request, scope, level), min_support, min_length, max_length, limit)
    rows = [[f"{pattern.support:,}", " → ".join(pattern.activities)] for pattern in found]
    return Reply(found, [Table(["sequences", "pattern"], rows) if found else "No pattern is that frequent."])


@mine.command(epilog=examples("mine clusters --clusters 3"))
@scoped
@_levelled
@click.option("--clusters", "most", type=_POSITIVE, default=4, show_default=True, help="The most groups to make.")
@click.pass_obj
def clusters(request: Request, /, level: str, most: int, **scope: Unpack[Scope]) -> Reply:
    """Group the sessions by their mix of steps."""
    found = cluster_sessions(_sequences(request, scope, level), most)
    lines: list[Line] = []
    for cluster in found:
        lines += [(bold(count(len(cluster.sessions), "session")), dim(f", such as {cluster.typical}"))]
        lines += [f"  {cluster.description}."]
    return Reply(found, lines)


def _sequences(request: Request, scope: Scope, level: str) -> list[ToolSequence]:
    with studying(request, scope) as history:
        found = history.extract_tool_sequences(level)
    if not found:
        request.say(nothing_found(request, scope, f"mine {click.get_current_context().info_name}"))
    return found


def _who(session: str, agent: str) -> str:
    return f"{session} ({agent})" if agent else session


def _opening(sequence: ToolSequence) -> str:
    runs = [(name, len(list(run))) for name, run in groupby(sequence.activities)]
    return " → ".join(name if times == 1 else f"{name} ×{times}" for name, times in runs[:_STEPS_SHOWN])
