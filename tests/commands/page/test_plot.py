from datetime import timedelta

import pytest
from freezegun import freeze_time

from commands.page.plot import plot
from experience import clock
from experience.lessons.lesson import AuditEntry


def ranks(line):
    """Each point as days from today, and the rank then."""
    points = [tuple(map(float, point.split(","))) for point in line.split()]
    return [(round(x * 1.8 - 120), round(1 - y / 100, 2)) for x, y in points]


def test_the_plot_replays_a_lessons_life_and_then_ages_it(add, library):
    with freeze_time("2026-03-01") as calendar:
        add()
        calendar.tick(timedelta(days=30))
        library.approve(1)
        calendar.tick(timedelta(days=30))
        library.feedback(1, helped=True)
        drawn = plot(library.get(1), library.history(1), clock.now())

    past = ranks(drawn.past)
    assert past[0] == (-60, 0.5)
    assert list(dict.fromkeys(rank for day, rank in past if day == -30)) == [0.25, 0.5]
    assert past[-1] == ranks(f"{drawn.x},{drawn.y}")[0] == (0, 0.67)
    assert ranks(drawn.ahead)[-1] == (60, 0.53)


def test_an_old_pinned_lesson_is_level_from_edge_to_edge(add):
    long_ago = clock.now() - timedelta(days=900)

    drawn = plot(add(pinned=True, created=long_ago, refreshed=long_ago), [], clock.now())

    assert ranks(drawn.past)[0] == (-120, 0.5)
    assert {rank for _, rank in ranks(f"{drawn.past} {drawn.ahead}")} == {0.5}


@pytest.mark.parametrize(
    "before",
    [{"status": "odd"}, {"helped": "many"}, {"helped": -2}, {"helped": -9}, {"refreshed": "2026-01-01"}, {"steps": 1}],
)
def test_the_plot_stops_at_a_line_of_an_imported_trail_that_makes_no_sense(add, before):
    now = clock.now()
    change = AuditEntry(time=now - timedelta(days=10), actor="elsewhere", action="edited", before=before)

    drawn = plot(add(created=now - timedelta(days=50)), [change], now)

    assert ranks(drawn.past)[0] == (-10, 0.5)
