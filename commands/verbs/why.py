"""`why` and `debug`: the diagnosis of a recall."""

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Table, bold, count, dim
from commands.cli.request import Request
from commands.verbs.decay import ageing_view
from experience import capture, clock
from experience.diagnosis import Diagnosis, diagnose
from experience.diagnosis.stops import explain_stops


@click.command(context_settings=arguments.FREE_TEXT, epilog=examples("why", "why \"No module named 'yaml'\""))
@arguments.free_text("[TEXT]", required=False)
@click.pass_obj
def why(request: Request, text: str) -> Reply:
    """Follow the latest prompt in this project, or TEXT, from the store to the model. The first FAIL is the cause."""
    found = diagnose(request.library, text, request.host)
    stops = explain_stops(request.library, text, request.session, request.host) if text and found.layers[0].ok else []
    return Reply(_data(found) | {"stops": stops}, [*_view(found), *views.stop_explanations(stops)])


@click.command(context_settings=arguments.FREE_TEXT, epilog=examples("debug", "debug --json"))
@arguments.free_text("[TEXT]", required=False)
@click.pass_obj
def debug(request: Request, text: str) -> Reply:
    """Like `why`, with the decay report, the gates' verdicts on the latest capture, and the time capture takes."""
    library = request.library
    found = diagnose(library, text, request.host)
    if found.layers[1].ok is None:  # The store cannot be read.
        return Reply(_data(found) | {"decay": None, "capture": None}, _view(found))
    report, latest = library.decay(), capture.latest(library)
    episodes = [views.judgement(one) for one in latest.episodes]
    captured = {"episodes": episodes, "stops": latest.stops, "average_ms": round(latest.mean_ms, 1)}
    view = [
        *_view(found),
        "",
        *ageing_view(request, report),
        "",
        *_capture_view(latest, with_titles=request.actor.is_person),
    ]
    return Reply(_data(found) | {"decay": report, "capture": captured}, view)


def _data(found: Diagnosis) -> dict[str, object]:
    turn = found.turn and {"time": found.turn.time, "host": found.turn.host, "session": found.turn.session}
    return {"layers": found.layers, "cause": found.cause and found.cause.name, "turn": turn}


def _view(found: Diagnosis) -> list[Line | Table]:
    turn = found.turn
    about = [dim(f"The latest prompt: {clock.stamp(turn.time)}, in {turn.host} session {turn.session}")] if turn else []
    return [*about, *views.layers(found)]


def _capture_view(latest: capture.Latest, with_titles: bool) -> list[Line]:
    """A title is a fix in short, which nobody may have approved."""
    timing = f"{latest.mean_ms:.0f} ms on average over {count(latest.stops, 'stop')}"
    view: list[Line] = [(bold("Capture"), f": {timing if latest.stops else 'no stop hook has run yet'}.")]
    for one in latest.episodes:
        about = one.title if with_titles and one.title else one.symptom
        view.append(f"{' '.join(filter(None, (one.outcome, one.lesson)))}: {about}")
        view += [f"  {line}" for line in views.verdicts(one.verdicts)]
    return view if latest.episodes else [*view, "No failure has been judged yet."]
