import time
from itertools import pairwise

import pytest

from sitetext.base.clock import DAY, HOUR, is_due
from sitetext.store.policy import (
    Ending,
    History,
    LastJournal,
    awaits_its_turn,
    is_kept,
    rest_seconds,
)

NOW = 1_800_000_000


@pytest.mark.parametrize(
    ("hours_later", "due"), [(23.9, True), (23.75, False), (-1, False), (-365 * 24, True)]
)
def test_a_daily_schedule_allows_for_a_late_start_and_a_wrong_clock(hours_later, due):
    assert is_due(DAY, NOW, NOW + hours_later * HOUR) == due


def test_a_daily_schedule_loses_no_day_to_summer_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2EEST,M3.5.0/3,M10.5.0/4")
        time.tzset()
        before, after = (time.mktime((2027, 3, day, 6, 0, 0, 0, 0, -1)) for day in (27, 28))
        due = is_due(DAY, before, after)
    time.tzset()
    assert after - before == 23 * HOUR and due


def test_the_back_off_doubles_up_to_the_interval():
    ends = [LastJournal(0, 0, 0, Ending.CUT, 0, failures) for failures in (1, 2, 3, 4, 5, 5000)]
    assert [rest_seconds(end, 3) / HOUR for end in ends] == [0, 0.5, 1, 2, 3, 3]


def test_a_last_good_response_is_kept_from_its_first_failure():
    assert is_kept(None, 30, NOW - 400 * DAY, NOW) and not is_kept(None, 0, NOW, NOW)
    assert not is_kept(NOW - 31 * DAY, 30, NOW - DAY, NOW)
    assert is_kept(NOW - DAY, 30, NOW, NOW + 365 * DAY)


def days_asked(phase, gap, links_changed_at=None):
    history, days = History(NOW, NOW, links_changed_at, None), [0]
    for day in range(gap, 200, gap):
        if not awaits_its_turn(history, phase, 30, gap * DAY, NOW + day * DAY):
            history = history._replace(confirmed_at=NOW + day * DAY)
            days.append(day)
    return days


@pytest.mark.parametrize("gap", [1, 7])
def test_an_unchanged_page_is_asked_for_less_and_less_but_in_time(gap):
    for phase in range(100):
        days = days_asked(phase / 100, gap)
        assert max(later - day for day, later in pairwise(days)) <= 30
        assert days[1] == gap and sum(day > 80 for day in days) <= (4 if gap == 1 else 8)


def test_the_turns_are_spread_evenly():
    asked = [day for phase in range(300) for day in days_asked(phase / 300, 1)]
    assert {asked.count(day) for day in range(70, 130)} <= {9, 10, 11}


def test_a_list_whose_links_changed_lately_is_always_asked_for():
    assert days_asked(0.5, 1, links_changed_at=NOW)[:30] == list(range(30))
