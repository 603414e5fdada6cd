"""Print the speed table, or the benchmarks named. A benchmark is a module here with `measure(scale) -> list[Row]`."""

import argparse
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.table import markdown

SPEED_TABLE = ("hooks", "learn")


def main() -> int:
    sources = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [source.stem for source in sources if "\ndef measure(" in source.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or any of: {', '.join(known)}")
    parser.add_argument("--scale", type=float, default=1.0, help="shrink the inputs and rounds, as in 0.1")
    options = parser.parse_args()
    names = known if options.names == ["all"] else options.names or SPEED_TABLE
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(known)}")
    if not options.scale > 0:
        parser.error("the scale must be above 0")

    rows = []
    for name in names:
        print(f"Measuring {name}…", file=sys.stderr)
        rows += import_module(f"benchmarks.{name}").measure(options.scale)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()}, {machine}, scale {options.scale:g}\n\n{markdown(rows)}")
    return 1 if any(row.holds is False for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
