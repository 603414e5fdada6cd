"""A person's own words: `teach` and `edit`."""

import click
from attrs import evolve

from commands.cli import arguments, views
from commands.cli.arguments import Function, examples
from commands.cli.reply import Line, Reply
from commands.cli.request import Channel, Request
from commands.verbs import _platform, _shown
from commands.verbs.decide import loose_ends
from experience import clock
from experience.errors import ExperienceError
from experience.lessons import lifecycle, notation
from experience.lessons.lesson import Lesson, Origin, Status, Stop, Text


def _details(function: Function) -> Function:
    for option in (
        click.option("--trigger", "triggers", multiple=True, help="A phrase, in any language, that should recall it."),
        click.option("--pitfall", "pitfalls", multiple=True, help="Something that does not work."),
        click.option("--symptom", help="The error that it answers."),
    ):
        function = option(function)
    return function


@click.command(
    context_settings=arguments.FREE_TEXT,
    epilog=examples(
        'teach "VAT is called levy and lives in config/regions/eu.toml"',
        'teach "Tests need the database || docker compose up -d db; make test"',
        'teach --everywhere --symptom "python: command not found" "There is no python || use python3"',
    ),
)
@click.option("--everywhere", is_flag=True, help="For every project, not only this one.")
@click.option("--stop", "stops", multiple=True, metavar="PATTERN", help="A command to stop, once in a context.")
@_details
@arguments.free_text('"SENTENCE" | "TITLE || STEP; STEP"')
@click.pass_obj
def teach(
    request: Request,
    text: str,
    everywhere: bool,
    stops: tuple[str, ...],
    symptom: str | None,
    pitfalls: tuple[str, ...],
    triggers: tuple[str, ...],
) -> Reply:
    """Write a lesson of your own, as a plain sentence or with steps. It is verified and pinned at once."""
    library = request.library
    said = notation.from_words(text)
    triggers = triggers or said.triggers
    said = library.storable(evolve(said, symptom=symptom or "", pitfalls=pitfalls, triggers=triggers))
    project = None if everywhere else library.project.key
    draft = evolve(library.store.blank(said, Origin.MANUAL, clock.now()), status=Status.VERIFIED, project=project)
    stops = lifecycle.stop_patterns(stops)
    request.confirm("Teach this?", views.offer(evolve(draft, stop=Stop(stops) if stops else None)))
    lesson = library.teach(
        said.title, said.steps, symptom=said.symptom, pitfalls=pitfalls, triggers=triggers, everywhere=everywhere
    )
    lesson = library.set_stop(lesson.id, stops, once=True) if stops else lesson
    return Reply(lesson, [f"Taught {lesson.id}: verified and pinned.", *_echo(request, lesson)])


@click.command(
    context_settings=arguments.FREE_TEXT,
    epilog=examples(
        "edit 12",
        'edit 12 "Run tests through uv || uv run pytest"',
        'edit 12 --trigger "测试跑不起来" --trigger "tests will not start"',
    ),
)
@click.option("--title", help="The point, in one line.")
@click.option("--step", "steps", multiple=True, help="A step, whatever punctuation it holds.")
@_details
@_platform.option
@arguments.lesson_id
@arguments.free_text('["TITLE || STEP; STEP"]', required=False)
@click.pass_obj
def edit(
    request: Request,
    lesson_id: str,
    text: str,
    title: str | None,
    steps: tuple[str, ...],
    symptom: str | None,
    pitfalls: tuple[str, ...],
    triggers: tuple[str, ...],
    platform: str | None,
) -> Reply:
    """Reword a lesson, in your editor if no text is given. Its status stays.

    --step, --pitfall and --trigger replace the whole list; give one as "" to empty it.
    """
    lesson = request.library.get(lesson_id)
    if request.channel is Channel.CHAT and lesson.revision and lesson.status is Status.VERIFIED:
        # An edit starts from the waiting text, and chat could not show that before it went into use.
        raise ExperienceError(f"{lesson.id} has new text that waits for you. Approve or reject that first.")
    old = lesson.as_offered.text
    if text or title is not None or steps or symptom is not None or pitfalls or triggers or platform:
        line = notation.from_line(text) if text else old
        title, symptom = line.title if title is None else title, old.symptom if symptom is None else symptom
        new = Text(title, steps or line.steps, symptom, pitfalls or old.pitfalls, triggers or old.triggers)
    elif request.channel is Channel.CHAT:
        here = request.command(f"edit {lesson.id} TITLE || STEP; STEP")
        raise ExperienceError(
            f"Give the new text: {here}\nOr use your editor, in a terminal: experience edit {lesson.id}"
        )
    else:
        request.need_terminal()
        new = from_editor(lesson)
    new = request.library.storable(new)
    request.confirm("Save this text?", views.offer(evolve(_platform.applied(lesson, platform), revision=new)))
    with request.library.store.writing():
        lesson = _platform.save(request, request.library.edit(lesson.id, new), platform)
    _shown.note_shown(request, lesson)
    waits = "" if lesson.status is Status.VERIFIED else f" To use it: {request.command(f'approve {lesson.id}')}"
    return Reply(lesson, [f"Edited {lesson.id}.{waits}", *_echo(request, lesson), *loose_ends(request, lesson)])


def from_editor(lesson: Lesson) -> Text:
    try:
        page = click.edit(notation.to_page(lesson.as_offered.text, blanks=True), extension=".md", require_save=False)
    except click.ClickException as error:
        raise ExperienceError(f"{error.message}. Set EDITOR, or give the text on the command line.") from None
    try:
        return notation.from_page(page or "")
    except ExperienceError as error:
        raise ExperienceError(f"{error} Nothing was changed. You wrote:\n{page}") from None


def _echo(request: Request, lesson: Lesson) -> list[Line]:
    """A terminal has shown the text before asking. Chat has not."""
    return [] if request.channel is Channel.TERMINAL else views.offer(lesson)
