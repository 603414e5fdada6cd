"""`review`: what waits for a person."""

import click
from attrs import asdict, evolve

from commands.cli import arguments, trail, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Styled, Table, bold, count, dim
from commands.cli.request import Channel, Request
from commands.verbs import _shown, approve, teach
from experience import capture, projects
from experience.errors import ExperienceError
from experience.lessons import wording
from experience.review import pending
from experience.review.inbox import Card, Inbox, card, inbox
from experience.review.scope import is_outside_a_project
from experience.store import episodes

BEST = 5
REFUSALS = 3
KEYS = "[a]pprove, for [e]verywhere, [w]ord it, [r]eject, [s]kip, [q]uit"


@click.command(epilog=examples("review", "review -i", "review --approve-all", "review --all-projects --limit 20"))
@arguments.all_projects
@click.option("--limit", type=click.IntRange(1), default=BEST, show_default=True, help="How many to show in full.")
@click.option("--approve-all", is_flag=True, help="Approve every candidate; in chat, those that were last listed.")
@click.option("-i", "--interactive", is_flag=True, help="Step through them with single keys.")
@click.option("--held", is_flag=True, help="Show the candidates that wait for more proof, instead.")
@click.pass_obj
def review(request: Request, all_projects: bool, limit: int, approve_all: bool, interactive: bool, held: bool) -> Reply:
    """See what waits for approval, best first, each with the text that the agent would be given.

    Outside a project it lists those of all projects. --approve-all reaches them only with --all-projects.
    """
    if interactive:
        request.need_terminal()
    for problem in pending.gather(request.library):
        request.warn(problem)
    all_projects = all_projects or (not approve_all and is_outside_a_project(request.library))
    found = inbox(request.library, all_projects)
    if held:
        found = evolve(
            found, waiting=found.held, raised=[], vetoed=[], helping=[], open_problems=[], duplicates=[], elsewhere=0
        )
    if interactive:
        return _step_through(request, found.waiting + found.raised)
    if approve_all:
        return approve.approve_waiting(request, found, _shown.last_shown(request))
    shown = _with_their_rivals(found.waiting, limit)
    _shown.set_shown(request, {one.lesson.id: one.digest for one in shown + found.raised[:limit]})
    refused = episodes.refused(request.library.store, None if all_projects else request.library.project, limit=REFUSALS)
    data = asdict(found, recurse=False) | {
        "open_problems": [problem._asdict() for problem in found.open_problems],
        "refused": [views.judgement(one) for one in refused],
    }
    if not request.actor.is_person:
        return Reply(data, views.inbox_for_agent(found))
    if held:
        return Reply(data, _held(request, found.held, shown))
    review_again = request.command("review --all-projects" if all_projects else "review")
    return Reply(data, _overview(request, found, shown, limit, review_again) + _refusals(refused))


def _held(request: Request, cards: list[Card], shown: list[Card]) -> list[Line]:
    if not cards:
        return ["No lesson is held here."]
    rest, first = "" if len(shown) == len(cards) else f" The best {len(shown)}:", shown[0].lesson.id
    choices = " · ".join(map(request.command, (f"approve {first}", f"reject {first}")))
    heading = bold(f"{count(len(cards), 'lesson')} held for more proof.{rest}")
    return [heading, *_cards(request, shown), "", dim(f"You need not decide, but you can: {choices}")]


def _refusals(refused: list[capture.JudgedEpisode]) -> list[Line | Table]:
    view: list[Line | Table] = ["", bold("Recent fixes that did not become lessons, and why:")] if refused else []
    for one in refused:
        reason = next((verdict.reason for verdict in one.verdicts if not verdict.ok), "")  # `debug` has the rest.
        view += [f"  {wording.shortened(one.symptom or one.title, 100)}", dim(f"    {reason}")]
    return view


def _with_their_rivals(cards: list[Card], limit: int) -> list[Card]:
    """The best, and any rival of the last of them: rivals stand together and are judged together."""
    return cards[:limit] + [one for one in cards[limit:] if one.lesson.id in cards[limit - 1].rivals]


def _overview(request: Request, found: Inbox, shown: list[Card], limit: int, again: str) -> list[Line | Table]:
    """`again` is the command that lists these, to which a hint adds its option."""
    view: list[Line | Table] = []
    if shown:
        rest = "" if len(shown) == len(found.waiting) else f" The best {len(shown)}:"
        view += [bold(f"{count(len(found.waiting), 'lesson')} to review.{rest}"), *_cards(request, shown)]
        view += ["", *_choices(request, found.waiting, shown, again)]
    else:
        view.append("Nothing waits for review here.")
    if found.raised:
        view += ["", bold(f"{count(len(found.raised), 'lesson')} to look at again: approve to keep, or supersede.")]
        view += _cards(request, found.raised[:limit])
    if found.vetoed:
        view += ["", bold("Turned down in the store that they came from, and left out of --approve-all:")]
        view.append(Table((), [[one.lesson.id, one.lesson.title] for one in found.vetoed[:limit]]))
    view += _problems(request, found, again)
    for lesson in found.helping[:limit]:
        rule = request.command(f"promote {lesson.id}")
        view += ["", f"{lesson.id} has helped {count(lesson.helped, 'time')}. Make it a written rule: {rule}"]
    if not request.library.store.last_number():
        view.append(f"Learn from your past sessions with: {request.command('learn')}")
    return [*view, *approve.waiting_elsewhere(request, found)]


def _choices(request: Request, waiting: list[Card], shown: list[Card], again: str) -> list[Line]:
    first, unseen = shown[0].lesson.id, waiting[len(shown) :]
    stopping = [one.lesson.id for one in unseen if one.lesson.stop]
    choices = [
        ("Decide", f"{request.command(f'approve {first}')} · {request.command(f'reject {first}')}", True),
        ("One at a time", f"{again} -i", request.channel is Channel.TERMINAL and len(waiting) > 1),
        (f"See all {len(waiting):,}", f"{again} --limit {len(waiting)}", bool(unseen)),
        ("Approve these" if request.channel is Channel.CHAT else "Approve all", f"{again} --approve-all", True),
    ]
    more = [f"Among the rest, these can stop a command: {views.first_few(stopping)}"] if stopping else []
    return [*more, *((dim(f"{label}:".ljust(16)), words) for label, words, applies in choices if applies)]


def _problems(request: Request, found: Inbox, again: str) -> list[Line | Table]:
    view: list[Line | Table] = []
    for ids in found.duplicates[:BEST]:
        view += ["", f"{' and '.join(ids)} are about one problem: {request.command('merge ' + ' '.join(ids))}"]
    if found.open_problems:
        rows = [[f"  {count(one.sessions, 'session')}", one.statement] for one in found.open_problems]
        teach = request.command('teach --symptom "ERROR" "TITLE || STEP"')
        view += [
            "",
            bold("These keep failing, and no remedy was seen:"),
            Table((), rows),
            dim(f"If you know one: {teach}"),
        ]
    if found.held:
        view += ["", dim(f"{count(len(found.held), 'lesson')} held for more proof: {again} --held")]
    return view


def _cards(request: Request, cards: list[Card]) -> list[Line]:
    return [line for one in cards for line in ("", *_card(request, one))]


def _card(request: Request, one: Card) -> list[Line]:
    lesson = one.lesson
    lines = views.offer(lesson)
    if lesson.revision and not lesson.waits:
        lines.append(dim(f"  In use until then: {lesson.title} || {'; '.join(lesson.steps)}"))
    lines += [dim(f"  {'+' if new.added else '-'} {new.part}: {new.text}") for new in trail.waiting_rewordings(lesson)]
    lines += approve.grounds(request, lesson)
    lines.append(Styled(f"  {one.note}", "yellow"))
    if one.rivals:
        lines.append(f"  Rival {'fixes' if one.rivals[1:] else 'fix'} for this symptom: {', '.join(one.rivals)}")
    if len(one.projects) > 1 and lesson.project:
        names = ", ".join(map(projects.name_of, one.projects))
        lines.append(f"  Seen in {names}. For all of them: {request.command(f'approve {lesson.id} --everywhere')}")
    return lines


def _step_through(request: Request, cards: list[Card]) -> Reply:
    decided = []
    for position, listed in enumerate(cards, start=1):
        lesson, key = request.library.get(listed.lesson.id), "w"
        if lesson.archived and not listed.lesson.archived:  # Its twin was just approved for everywhere.
            continue
        while key == "w":
            one = card(request.library, request.library.get(lesson.id))
            request.say(["", dim(f"{position} of {len(cards)}"), *_card(request, one), bold(KEYS)])
            key = _key()
            if key == "w":
                _reword(request, one)
        if key == "q":
            break
        if key == "r":
            decided.append(request.library.reject(lesson.id))
        elif key in "ae":
            with request.library.store.writing():
                approve.must_not_be_turned_down_since(request, one.lesson)
                decided.append(request.library.approve(lesson.id, everywhere=key == "e", shown=one.digest))
    summary = (
        f"{count(len(decided), 'lesson')} decided, of {len(cards)}." if cards else "Nothing waits for review here."
    )
    hint = approve.unconnected_hint(request) if any(not lesson.vetoed for lesson in decided) else []
    return Reply(decided, [views.listing(decided), summary, *hint] if decided else [summary])


def _key() -> str:
    while True:
        try:
            key = click.getchar().lower()
        except EOFError:
            return "q"
        if key in ("a", "e", "w", "r", "s", "q", ""):
            return key or "q"


def _reword(request: Request, one: Card) -> None:
    try:
        request.library.edit(one.lesson.id, teach.from_editor(one.lesson))
    except ExperienceError as error:
        request.warn(str(error))
