"""A host's JavaScript plugin as one file that needs no other: the shared forwarder, then the host's own part."""

import json
import re
from importlib import resources

from commands.hosts.install.plan import MARK, Setup


def plugin_text(setup: Setup, **settings: object) -> str:
    """`settings` reach the plugin as fields of `installed`."""
    shipped = resources.files("commands.hosts")
    installed = json.dumps({"host": setup.host.name, "launcher": str(setup.launcher), **settings})
    # OpenCode takes every export for a plugin.
    forwarder = re.sub(r"(?m)^export ", "", (shipped / "forwarder.mjs").read_text(encoding="utf-8"))
    own = (shipped / setup.host.name / "plugin.mjs").read_text(encoding="utf-8")
    own = re.sub(r"(?m)^import .* from '\.\./forwarder\.mjs'\n", "", own)
    return f"// {MARK}\n{forwarder.replace('const installed = {}', f'const installed = {installed}')}\n{own}"
