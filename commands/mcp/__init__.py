"""The agent's tools. They read and propose: none changes a status, and none hands over unapproved steps."""

from mcp.server.mcpserver import MCPServer

import experience
from commands.mcp import corrections, lessons, reflection


def server(analysis: bool = False) -> MCPServer:
    built = MCPServer("experience", version=experience.__version__, log_level="WARNING")
    lessons.register(built)
    corrections.register(built)
    reflection.register(built)
    if analysis:
        from commands.mcp import analysis as analysis_tools

        analysis_tools.register(built)
    return built
