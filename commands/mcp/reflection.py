"""The tool by which the reflect skill hands in proposals where its shell may not write to the store."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import JsonValue

from commands.mcp.library import as_agent


def register(server: MCPServer) -> None:
    server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))(experience_propose)


def experience_propose(proposals: list[dict[str, JsonValue]], session: str = "") -> str:
    """Only for the reflect skill, which describes the proposals. They wait for the user's approval.

    session: the one that was given to `reflect`, if any.
    """
    from commands.cli import rendering  # Not at the start of every session.
    from experience.reflection.proposing import propose_all

    with as_agent() as library:
        return rendering.as_json(propose_all(library, proposals, session))
