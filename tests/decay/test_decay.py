import pytest

import decay


@pytest.mark.parametrize(("status", "days"), [("candidate", 30), ("auto-verified", 60), ("verified", 180)])
def test_freshness_halves_with_each_half_life(status, days):
    assert [decay.freshness(days * n, status) for n in (0, 1, 2)] == [1, 0.5, 0.25]


def test_a_clock_that_went_back_makes_nothing_fresher_than_new():
    assert decay.freshness(-50, "candidate") == 1


def test_rank_is_freshness_times_utility():
    assert decay.rank(180, "verified", helped=3, harmed=0) == 0.5 * 4 / 5
    assert decay.rank(9999, "verified", helped=0, harmed=2, ageless=True) == 1 / 4


@pytest.mark.parametrize(("size", "level"), [(0, "ok"), (159, "ok"), (160, "crowded"), (200, "full"), (900, "full")])
def test_capacity(size, level):
    assert decay.capacity(size, 200) == level


def test_just_enough_of_the_lowest_are_suggested():
    ranks = {"a": 0.3, "b": 0.1, "c": 0.2, "d": 0.4}

    assert [decay.to_archive(ranks, size, 10) for size in (7, 8, 9)] == [[], ["b"], ["b", "c"]]
