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


def test_a_process_skips_ahead_only_while_nobody_else_is_due():
    clock, skipped = Clock(0), []

    def hurrying():
        yield clock.next(1)
        skipped.extend(clock.skip_to(phase) for phase in (2, 4, 6))

    def waiting():
        yield clock.next(5)

    clock.start(hurrying())
    clock.start(waiting())
    clock.run_day()
    assert skipped == [True, True, False]


@pytest.mark.parametrize(("phase", "day"), [(2, 4), (6, 3)])
def test_a_sleeper_wakes_at_its_next_phase_after_the_news(phase, day):
    clock, woken = Clock(0), []

    def announcing():
        yield clock.at(3, 1)
        clock.skip_to(4)
        clock.announce("news")

    def sleeping():
        yield clock.until("news")
        yield clock.next(phase)
        woken.append(clock.day)

    clock.start(announcing())
    clock.start(sleeping())
    for _ in range(6):
        clock.run_day()
    assert woken == [day]
