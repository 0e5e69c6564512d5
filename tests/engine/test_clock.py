import pytest

from ceosim.engine.clock import NEVER, Clock


def timeline(last_day_played, days, reverse=False):
    clock, seen = Clock(last_day_played), []

    def repeating(name, wait):
        while True:
            yield wait()
            seen.append((clock.day, name))

    def once():
        yield clock.at(4, 2)
        seen.append((clock.day, "once"))

    processes = [
        lambda: repeating("daily", lambda: clock.next(3)),
        lambda: repeating("even", lambda: clock.every(2, 1)),
        once,
    ]
    for process in reversed(processes) if reverse else processes:
        clock.start(process)
    for _ in range(days):
        clock.run_day(None)
    return seen


@pytest.mark.parametrize("reverse", [False, True])
def test_order_comes_from_phases_and_not_from_who_started_first(reverse):
    assert timeline(2, 2, reverse) == [(3, "daily"), (4, "even"), (4, "once"), (4, "daily")]


def test_starting_afresh_on_any_day_gives_the_same_timeline():
    assert timeline(0, 3) + timeline(3, 3) == timeline(0, 6)


def test_two_processes_cannot_share_a_phase():
    clock = Clock(0)

    def waiting():
        yield clock.next(5)

    clock.start(waiting)
    clock.start(waiting)
    with pytest.raises(RuntimeError, match="two processes wait for the phase 5"):
        clock.run_day(None)


@pytest.mark.parametrize(("phase", "news", "days"), [(2, 7, [4]), (6, 7, [3]), (6, -7, []), (6, "other kind", [])])
def test_a_sleeper_begins_again_on_the_news_that_it_waits_for(phase, news, days):
    clock, told, woken = Clock(0), [], []

    def telling():
        yield clock.at(3, 4)
        told.append(news)
        clock.tell(news)

    def sleeping():
        if told:
            yield clock.next(phase)
            woken.append(clock.day)
        yield clock.at(NEVER, phase, woken_by=[int], only_if=lambda number: number > 0)

    clock.start(telling)
    clock.start(sleeping)
    for _ in range(6):
        clock.run_day(None)
    assert woken == days


@pytest.mark.parametrize(("news", "beginnings"), [(7, 1), ("for all", 2)])
def test_a_process_whose_wait_is_over_hears_only_the_news_for_all(news, beginnings):
    clock, begun = Clock(0, heard_by_all=[str]), []

    def brief():
        begun.append(clock.day)
        yield clock.at(clock.first_day_for(1), 1, woken_by=[int])

    clock.start(brief)
    clock.run_day(None)
    clock.tell(news)
    clock.run_day(None)
    assert len(begun) == beginnings


def test_waits_that_follow_each_other_stop_at_midnight_and_give_way_to_an_earlier_phase():
    clock, seen = Clock(0), []

    def visiting(*phases):
        while True:
            for phase in phases:
                yield clock.next(phase)
                seen.append(phase)

    clock.start(lambda: visiting(1, 2, 3, 5, 6))
    clock.start(lambda: visiting(4))
    for day in (1, 2):
        clock.run_day(None)
        assert seen == [1, 2, 3, 4, 5, 6] * day


def test_news_from_a_routine_is_heard_at_its_phase_although_no_process_ran_then():
    seen, asked = [], []

    def sleeper(phase):
        yield clock.at(clock.first_day_for(phase) if asked else NEVER, phase, woken_by=[str])
        seen.append((clock.day, phase))

    def ask(_):
        if not asked:
            asked.append(True)
            clock.tell("work")

    clock = Clock(0, {1: [], 5: [ask], 9: [lambda seen: seen.append((clock.day, 9))]})
    clock.start(lambda: sleeper(3))
    clock.start(lambda: sleeper(7))
    clock.run_day(seen)
    clock.run_day(seen)
    assert seen == [(1, 7), (1, 9), (2, 3), (2, 9)]


def test_a_process_cannot_take_a_phase_of_the_routine():
    clock = Clock(0, {5: []})
    clock.start(lambda: (yield clock.next(5)))
    with pytest.raises(RuntimeError, match="two processes wait for the phase 5"):
        clock.run_day(None)


def test_a_phase_that_the_routine_has_passed_cannot_be_waited_for():
    told = []

    def late():
        yield clock.at(1 if told else NEVER, 3, woken_by=[list])

    clock = Clock(0, {5: [lambda _: told.append(True), lambda _: clock.tell(told)]})
    clock.start(late)
    with pytest.raises(RuntimeError, match="the phase 3 of day 1 has passed"):
        clock.run_day(None)
