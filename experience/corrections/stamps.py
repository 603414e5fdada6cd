"""The time at the start of a line in corrections.md, however its writer spelled it."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
_CLOCK = re.compile(
    r"(?P<hour>\d{1,2})[:时](?P<minute>\d\d)(?:[:分](?P<second>\d\d)(?:[.,]\d+)?)?\s*(?P<half>[ap]m)?"
    r"\s*(?P<zone>(?:utc|gmt)?[+-]\d\d(?::?\d\d)?|z|utc|gmt)?"
)


def read(stamp: str) -> datetime:
    """The time of a stamp: naive, meaning local, unless it names its zone. Raises ValueError with the cause."""
    text = unicodedata.normalize("NFKC", stamp).translate(_DASHES).lower()
    clock = _CLOCK.search(text)
    year, month, day = _date(text.replace(clock[0], " ") if clock else text)
    time = clock.groupdict("") if clock else {}
    hour, minute, second = (int(time.get(part) or 0) for part in ("hour", "minute", "second"))
    if half := "pm" if "下午" in text else time.get("half"):
        hour = hour % 12 + (12 if half == "pm" else 0)
    if not 1971 <= year <= 2999:
        raise ValueError(f"the year {year} is out of range")
    return datetime(year, month, day, hour, minute, second, tzinfo=_zone(time.get("zone", "")))


def _date(text: str) -> tuple[int, int, int]:
    numbers = re.findall(r"\d+", text)
    shape = [len(number) == 4 for number in numbers]
    named = next((number for number, name in enumerate(_MONTHS, 1) if name in text), None)
    if named and sorted(shape) == [False, True]:
        day, year = sorted(map(int, numbers))
        return year, named, day
    if [len(number) for number in numbers] == [8]:
        return int(numbers[0][:4]), int(numbers[0][4:6]), int(numbers[0][6:])
    if shape == [True, False, False]:
        return int(numbers[0]), int(numbers[1]), int(numbers[2])
    if shape == [False, False, True]:
        month, day = sorted(map(int, numbers[:2]))
        if day <= 12 and day != month:
            raise ValueError("either number could be the month; write it as YYYY-MM-DD")
        return int(numbers[2]), month, day
    raise ValueError("write it as YYYY-MM-DD HH:MM:SS")


def _zone(zone: str) -> timezone | None:
    if not zone:
        return None
    digits = re.sub(r"\D", "", zone)
    offset = timedelta(hours=int(digits[:2] or 0), minutes=int(digits[2:] or 0))
    return timezone(-offset if "-" in zone else offset)
