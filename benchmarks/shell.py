"""Shell parsing takes linear time on any input: here, on long lines made of what the parser treats specially."""

import time
from itertools import combinations_with_replacement

from benchmarks.table import Row
from gates.shell import invocations

_PIECES = (
    *"'\"`\\$(){}<>|&;#=\n a",
    *("$(", "${", "$((", "$'", "a=(", "$a = ", "<<A", "<<A\n", ";;", "\\\n", "[[ ", "case a in ", "for a in "),
    *("sh -c ", "eval ", "env ", "uv -x ", "sudo -u ", "bash <<A\n", 'sh -c "', "Get-Item "),
)
_SUSPECTS = 6


def measure(scale: float) -> list[Row]:
    """Every pair of pieces is repeated. The pairs that are slowest, or grow most, are timed again at length."""
    units = [first + second for first, second in combinations_with_replacement(_PIECES, 2)]
    short, longer = ({unit: _seconds(unit, length) for unit in units} for length in (300, 3000))
    slowest = sorted(units, key=longer.__getitem__)[-_SUSPECTS:]
    steepest = sorted(units, key=lambda unit: longer[unit] / short[unit])[-_SUSPECTS:]
    length = max(30_000, round(200_000 * scale))
    times = [[_seconds(unit, size, tries=3) for size in (length // 10, length)] for unit in {*slowest, *steepest}]
    return [
        Row.at_most(
            f"shell parsing, worst of {len(units)} awkward lines: time per character at {length:,}, against a tenth",
            max(long / (10 * tenth) for tenth, long in times),
            2,
        ),
        Row("  the slowest, per character", f"{max(long for _, long in times) / length * 1e6:.1f} µs"),
    ]


def _seconds(unit: str, length: int, tries: int = 1) -> float:
    line, times = unit * (length // len(unit)), []
    for _ in range(tries):
        started = time.thread_time()
        invocations(line)
        times.append(time.thread_time() - started)
    return max(min(times), 1e-6)
