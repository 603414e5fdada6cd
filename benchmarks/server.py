"""The MCP server, from its start to its first answer, against importing the SDK and doing nothing with it."""

import json
import sys

from benchmarks.table import Row
from benchmarks.timing import EXPERIENCE, Job, sandbox

ROUNDS = 15

_CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
_HELLO = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _CLIENT}) + "\n"


def measure(scale: float) -> list[Row]:
    jobs = {
        "sdk": Job([sys.executable, "-c", "import mcp.server.mcpserver"]),
        "server": Job([EXPERIENCE, "mcp"], _HELLO, expect="serverInfo"),
    }
    with sandbox() as box:
        timings = box.interleave(jobs, max(3, round(ROUNDS * scale)))
    ratio = timings["server"].cpu_seconds / timings["sdk"].cpu_seconds
    return [Row.at_most("MCP server: processor time against the SDK's import", ratio, 1.2)]
