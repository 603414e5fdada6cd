"""`promote`: a lesson becomes a written rule of the project."""

import difflib
import os

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Styled, dim
from commands.cli.request import Channel, Request
from commands.hosts import deny_rules
from experience import textfile
from experience.decisions import written_rules
from experience.errors import ExperienceError
from experience.lessons import team_text
from experience.lessons.lesson import Lesson
from gates.shell import parse

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command(epilog=examples("promote 12", "promote 12 --to CLAUDE.md --deny 'npm install'", "promote 12 --undo"))
@arguments.lesson_id
@click.option(
    "--to",
    "name",
    type=click.Choice(written_rules.FILES, case_sensitive=False),
    metavar="|".join(written_rules.FILES),
    help="By default the first that the project has.",
)
@click.option("--deny", multiple=True, metavar="COMMAND", help="Also print the hosts' rules against this command.")
@click.option("--undo", is_flag=True, help="Take the rule out, and inject the lesson again.")
@click.pass_obj
def promote(request: Request, lesson_id: str, name: str | None, deny: tuple[str, ...], undo: bool) -> Reply:
    """Write a lesson into the project's instructions, in a marked block, and stop injecting it there."""
    library = request.library
    lesson = library.get(lesson_id)
    if undo:
        return _undo(request, lesson)
    rewrite = written_rules.writing_in(library.project, lesson, name or written_rules.default_file(library.project))
    named = [list(command.argv) for line in deny for command in parse(line) if command.argv]
    rules = {" ".join(words): deny_rules.rules(words) for words in named or deny_rules.forbidden_commands(lesson)}
    diff = [*_diff(rewrite), *views.masked_steps(team_text.masked_steps(lesson.text, library.project.root))]
    request.confirm(f"Write this into {rewrite.name}?", diff)
    lesson = written_rules.promote(library.store, library.project, library.actor, lesson, rewrite)
    view: list[Line] = [
        f"{lesson.id} is now a rule in {rewrite.name}, and no longer injected in {library.project.name}.",
        *([] if request.channel is Channel.TERMINAL else diff),
        *_unread_by(request, rewrite.name),
    ]
    for command, by_file in rules.items():
        view.append(f"If `{command}` should never run, your host can refuse it:")
        view += [line for file, rule in by_file.items() for line in (dim(f"  {file}"), f"    {rule}")]
    view.append(dim(f"To take it back: {request.command(f'promote {lesson.id} --undo')}"))
    return Reply({"lesson": lesson, "file": rewrite.name, "deny": rules}, view)


def _undo(request: Request, lesson: Lesson) -> Reply:
    library = request.library
    rewrites = written_rules.taking_out(library.project, lesson)
    if not (rewrites or written_rules.is_rule(library.project, lesson)):
        raise ExperienceError(f"{lesson.id} is not a rule in {library.project.name}.")
    request.confirm(f"Take the rule of {lesson.id} out?", [line for one in rewrites for line in _diff(one)])
    lesson = written_rules.withdraw(library.store, library.project, library.actor, lesson)
    file = rewrites[0].name if rewrites else None
    return Reply(
        {"lesson": lesson, "file": file, "deny": {}}, [f"{lesson.id} is a lesson again, and no longer a rule."]
    )


def _diff(rewrite: written_rules.RuleEdit) -> list[Line]:
    before, after = (
        (content or b"").decode(textfile.encoding_of(content or b""), "replace").splitlines()
        for content in (rewrite.before, rewrite.after)
    )
    lines = difflib.unified_diff(before, after, rewrite.name, rewrite.name, lineterm="")
    return [Styled(line, _COLOURS.get(line[0], "")) for line in lines] or [f"{rewrite.name} already says this."]


def _unread_by(request: Request, name: str) -> list[Line]:
    """A lesson that is no longer injected, in a file that the person's host does not read, would be lost to them."""
    agents, claude = (os.path.join(request.library.project.root, one) for one in written_rules.FILES)
    if os.path.realpath(agents) == os.path.realpath(claude):
        return []
    if name == "CLAUDE.md":
        return [dim("Codex reads AGENTS.md, not this file.")]
    imported = os.path.isfile(claude) and b"@AGENTS.md" in textfile.read_bytes(claude)
    return [] if imported else [dim("To be sure that Claude Code reads it, put the line @AGENTS.md in CLAUDE.md.")]
