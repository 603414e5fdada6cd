"""`recall`: what a prompt would be given."""

import click

from commands.cli.reply import Line, Reply, bold, count, dim
from commands.cli.request import Request
from commands.verbs._elsewhere import approved_elsewhere
from experience.diagnosis.explain import Explanation, explain
from experience.errors import ExperienceError
from experience.lessons import wording
from recall.query.query import MAX_CHARACTERS


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("text", nargs=-1, required=True)
@click.pass_obj
def recall(request: Request, text: tuple[str, ...]) -> Reply:
    """See which lessons a prompt would be given, best first. Nothing is changed or logged.

    \b
    Examples:
      experience recall "ModuleNotFoundError: No module named 'yaml'"
      experience recall cut the 2.4 release
    """
    prompt, library = " ".join(text), request.library
    if not prompt.strip():
        raise ExperienceError(f"Give the text of a prompt, such as: {request.command('recall cut the release')}")
    if len(prompt) > MAX_CHARACTERS:
        request.warn(f"Only the first and the last {MAX_CHARACTERS // 2:,} characters of so long a prompt are read.")
    if not library.settings.recall:
        return Reply([], [f"Recall is switched off. Turn it on with: {request.command('config set recall true')}"])
    found = explain(library, prompt, request.host)
    if not found.chosen:
        return Reply([], _nothing(request, found))
    view: list[Line] = []
    for finding in found.chosen:
        headline, *details = wording.render(library.get(finding.id)).split("\n")
        view += [bold(headline), *details, dim(f"  score {finding.score:.2f}: {', '.join(finding.words)}")]
    if found.dropped:
        view.append(dim(f"Also matching, but over the budget: {', '.join(finding.id for finding in found.dropped)}"))
    return Reply(found.chosen, view)


def _nothing(request: Request, found: Explanation) -> list[Line]:
    if not found.pool:
        nothing = f"No approved lesson applies here yet. See what waits with: {request.command('review')}"
        return [nothing, *approved_elsewhere(request)]
    view: list[Line] = [f"Nothing would be recalled, out of {count(found.pool, 'lesson')}."]
    if found.near_misses:
        nearest = found.near_misses[0]
        view.append(dim(f"Nearest: {nearest.id} {nearest.title} ({nearest.score:.2f}, needs {found.threshold:.2f})"))
    return view
