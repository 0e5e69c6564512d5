import pytest

from ceosim.engine.clock import Clock


def timeline(last_day_played, days, reverse=False):
    clock, seen = Clock(last_day_played), []

    def repeating(name, wait):
        while True:
            yield wait()
            seen.append((clock.day, name))

    def once():
        yield clock.at(4, 2)
        seen.append((clock.day, "once"))

    processes = [repeating("daily", lambda: clock.next(3)), repeating("even", lambda: clock.every(2, 1)), once()]
    for process in reversed(processes) if reverse else processes:
        clock.start(process)
    for _ in range(days):
        clock.run_day()
    return seen


@pytest.mark.parametrize("reverse", [False, True])
def test_order_comes_from_phases_and_not_from_who_started_first(reverse):
    assert timeline(2, 2, reverse) == [(3, "daily"), (4, "even"), (4, "once"), (4, "daily")]


def test_starting_afresh_on_any_day_gives_the_same_timeline():
    assert timeline(0, 3) + timeline(3, 3) == timeline(0, 6)
