import pytest

from ceosim.api import Refused, Simulation, Situation, run, verify
from ceosim.replays.training.starts import start_run


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starts") / "run"
    run("baseline", folder, days=21).close()
    return folder


def test_with_no_start_it_is_day_0_of_a_hardened_game():
    begun = start_run(seed=5, days=30)
    assert (begun.day, begun.folder) == (0, None)
    assert begun.world.digest() == Simulation.create(seed=5, days=30, rules="hardened").digest


def test_any_day_of_a_saved_run_is_started_from_while_its_writer_has_it_and_nothing_is_written(saved):
    with Simulation.open(saved) as original:
        events = original.events()
        for day in (0, 10, 20):
            begun = start_run(str(saved), day=day)
            assert begun.world.digest() == original.branch(day).digest
            begun.call("set_prices", {"A": 99})
            begun.step(1)
        assert verify(Simulation(begun))["verified"]
        assert original.events() == events
    Simulation.open(saved).close()


def test_changes_to_a_runs_figures_hold_from_its_start(saved):
    begun = start_run(saved, day=7, changes={"discovery.cost": 7})
    cash = begun.cash
    begun.call("research_market", {})
    assert begun.cash == pytest.approx(cash - 7)


def test_a_start_that_cannot_be_is_refused(saved):
    for start, options, cause in [
        (saved, {}, "ended on day 21. Give an earlier day"),
        (saved, {"day": 22}, "day must be a whole number from 0 to 21"),
        (saved, {"day": 1, "days": 9}, "brings its own scenario and days"),
        (saved / "absent", {}, "is not a run"),
        (None, {"day": 3}, "the start is neither"),
        (Situation(), {"day": 3}, "the start is neither"),
        (7, {}, "not from 7"),
    ]:
        with pytest.raises(Refused, match=cause):
            start_run(start, **options)
