"""`mcp`: the agent's tools, on stdin and stdout."""

import click

from commands.cli.arguments import examples


@click.command(epilog=examples("mcp", "mcp --analysis"))
@click.option("--analysis", is_flag=True, help="Add the tools for SQL and process mining, which take up context.")
def mcp(analysis: bool) -> None:
    """Serve the agent's tools over MCP, on stdin and stdout. `install` registers this with each host."""
    from commands.mcp import server

    try:
        server(analysis).run()
    except* BrokenPipeError:  # A short session can be over before we have started.
        pass
