"""The tools for lessons. Their docstrings are what the model reads.

A server starts with every session, and most sessions call no tool. So each tool imports its own work.
"""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from commands.mcp.library import as_agent
from experience.lessons.lesson import Text


def register(server: MCPServer) -> None:
    for tool in (experience_record, experience_triggers):
        server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))(tool)
    for reader in (experience_review, experience_recall, experience_debug):
        server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))(reader)


def experience_record(
    title: str,
    steps: list[str],
    symptom: str = "",
    pitfalls: list[str] | None = None,
    triggers: list[str] | None = None,
) -> str:
    """Propose a lesson that a later session in this project would need: a fix to tooling or setup, not an ordinary bug.

    title: the point, in one line. steps: 1 to 8 concrete steps. symptom: the telling line of the error.
    pitfalls: what did not work. triggers: phrases, in any language, that should recall it.
    It is stored as a candidate, and reaches no session until the user approves it.
    """
    from experience.review import proposals

    text = Text(title, tuple(steps), symptom, tuple(pitfalls or ()), tuple(triggers or ()))
    with as_agent() as library:
        admission = proposals.propose(library, text)
    if admission.outcome == "refused" or admission.lesson is None:
        return f"Refused: {proposals.objections(admission.verdicts)}."
    if admission.outcome == "merged":
        return f"Merged into {admission.lesson.id} ({admission.lesson.status}), which already says this."
    return f"Stored as the candidate {admission.lesson.id}. Only the user can approve it."


def experience_triggers(lesson: str, phrases: list[str]) -> str:
    """Propose phrases, in any language, that should recall a lesson (such as exp-12). The user has to approve them."""
    from experience.review import proposals

    with as_agent() as library:
        changed = proposals.propose_triggers(library, lesson, tuple(phrases))
    return f"They wait in the user's review of {changed.id}." if changed.revision else f"{changed.id} has them already."


def experience_review() -> str:
    """List the lessons that wait for the user's approval in this project, without their steps. You cannot approve."""
    from commands.cli import rendering, views
    from experience.review import inbox

    with as_agent() as library:
        return rendering.as_text(views.inbox_for_agent(inbox.inbox(library)))


def experience_recall(query: str) -> str:
    """Look up the lessons that the user has approved for this project, by an error message or a task."""
    from experience.diagnosis.explain import explain

    with as_agent() as library:
        if not library.settings.recall:
            return "The user has switched recall off."
        return explain(library, query).text or "No approved lesson matches."


def experience_debug(text: str = "") -> str:
    """Explain what was or was not recalled for the latest prompt, or for `text`. The first FAIL is the cause."""
    from commands.cli import rendering, views
    from experience import capture
    from experience.diagnosis import diagnose

    with as_agent() as library:
        view = views.layers(diagnose(library, text))
        report, latest = library.decay(), capture.latest(library)
    view.append(f"Capacity {report.capacity}: {report.size} of {report.limit} lessons.")
    view.append(f"Capture takes {latest.mean_ms:.0f} ms on average. Its latest episodes: {len(latest.episodes)}")
    for one in latest.episodes:
        view.append(f"{' '.join(filter(None, (one.outcome, one.lesson)))}: {'; '.join(views.verdicts(one.verdicts))}")
    return rendering.as_text(view)
