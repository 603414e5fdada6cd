"""The agent's tool for noting that it was corrected. Like every tool it only proposes."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import JsonValue

from commands.mcp.library import as_agent
from experience.lessons.lesson import Correction, Status


def register(server: MCPServer) -> None:
    server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))(experience_correction)


def experience_correction(
    user_input: str, agent_response: str, corrected_response: str, context: JsonValue = None
) -> str:
    """Note that the user corrected you with a rule or fact that will still hold in later sessions.

    user_input: what the user said. agent_response: the command you had run, or what you had said.
    corrected_response: the rule, worded to stand on its own, such as "use pnpm, not npm".
    It is stored as a candidate, and reaches no session until the user approves it.
    """
    from experience.corrections import ways_in  # Not at the start of every session.

    with as_agent() as library:
        admission = ways_in.propose(library, Correction(user_input, agent_response, corrected_response, context))
    if admission.outcome == "refused" or admission.lesson is None:
        return f"Not stored: {admission.verdicts[0].reason}."
    if admission.lesson.status is Status.VERIFIED:
        return f"The user has already approved this, as {admission.lesson.id}."
    return f"Stored as the candidate {admission.lesson.id}. Only the user can approve it."
