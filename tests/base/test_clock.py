import time

import pytest

from sitetext.base.clock import Clock, Paused


@pytest.fixture
def times(monkeypatch):
    """A wall clock that only sleep() moves, and a CPU clock that only the test moves."""
    times = {"wall": 0.0, "cpu": 0.0}
    monkeypatch.setattr(time, "monotonic", lambda: times["wall"])
    monkeypatch.setattr(time, "process_time", lambda: times["cpu"])
    monkeypatch.setattr(time, "sleep", lambda seconds: times.update(wall=times["wall"] + seconds))
    return times


def test_the_run_sleeps_down_to_its_share_of_a_core(times):
    clock = Clock(cpu_percent=25)
    times.update(wall=3, cpu=2)
    clock.rest()
    assert times["wall"] == 8


def test_each_domain_has_its_own_delay(times):
    clock, moments = Clock(), []
    for domain in "abab":
        with clock.turn(domain, 5):
            moments.append(times["wall"])
    assert moments == [0, 0, 5, 5]


def test_a_wait_that_would_pass_the_time_limit_is_not_begun(times):
    clock = Clock(max_run_minutes=1)
    with clock.turn("a", 100):
        clock.advance()
    with pytest.raises(Paused), clock.turn("a", 100):
        pass
    assert times["wall"] == 0
