"""The `experience` command.

The wheel ships this file as `experience_store_launch`, and the command starts from there: our packages have
common names, and a project's own `commands/` or `experience.py` on PYTHONPATH would otherwise be imported instead.

A host's launcher runs the same file as a script, with `python -I -S`, which spares each hook the start-up of `site`.
"""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


def main() -> int:
    _prefer_our_own_packages()
    if sys.argv[1:2] == ["hook"]:  # Hooks run on every prompt and tool call, and cannot afford the router.
        return _hook(sys.argv[2:])
    gc.set_threshold(50_000)  # Imports and parsed JSON are many objects and few cycles.
    from commands.cli.terminal import main as run_verb

    return run_verb(sys.argv[1:])


def _hook(arguments: list[str]) -> int:
    """In so short a process, collecting garbage and taking the interpreter down would cost a tenth of the time."""
    gc.disable()
    from commands.hook.main import main as run_hook

    os._exit(run_hook(arguments))  # The reply is written unbuffered, and the store is closed.


def _prefer_our_own_packages() -> None:
    if python_path := os.environ.get("PYTHONPATH"):
        ours = os.path.dirname(os.path.abspath(__file__))
        theirs = {os.path.abspath(folder) for folder in python_path.split(os.pathsep)} - {ours}
        sys.path.sort(key=lambda folder: os.path.abspath(folder) in theirs)


class _SiteOnDemand:
    """The finder of last resort: it runs `site` after all, for an editable install or a library in another folder."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if path is not None:  # A submodule, whose package has been found.
            return None
        import site
        from importlib.util import find_spec

        sys.meta_path.remove(self)
        site.main()
        return find_spec(name)


if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.abspath(__file__)))
    sys.meta_path.append(_SiteOnDemand())
    sys.exit(main())
