"""What a run keeps to save time never shows in its answers."""

import pickle

import pytest

from ceosim.api import Refused, Simulation


def test_the_dashboard_is_the_same_whether_or_not_earlier_ones_were_read():
    runs = []
    for is_read in (False, True):
        game = Simulation.create(days=60)
        game.play("baseline", until=7)
        run = game._run.branch()
        for _ in range(3):
            if is_read:
                run.dashboard()
            run.step(7)
        assert (run.history.step_in_hand is not None) == is_read
        runs.append(run)
    assert runs[0].dashboard() == runs[1].dashboard()


def test_a_discovered_group_is_known_at_once_and_to_no_earlier_copy():
    run = Simulation.create()._run
    first, before = run.world.known_groups(), run.copy()
    run.world.known_groups().clear()
    while run.world.known_groups() == first:
        run.call("research_market", {})
    [found] = set(run.world.known_groups()) - set(first)
    for later in (run, run.copy(), run.branch(), pickle.loads(pickle.dumps(run))):
        assert later.call("set_promotion", {"by_group": {found: 1}})["by_group"] == {found: 1}
    with pytest.raises(Refused, match="undiscovered"):
        before.call("set_promotion", {"by_group": {found: 1}})


def test_changing_a_result_changes_no_setting_of_this_run_or_another():
    run = Simulation.create()._run
    run.call("set_promotion", {"global_promotion": 1})["by_group"]["S1"] = 5
    for each in (run, Simulation.create()._run):
        assert each.call("set_promotion", {"global_promotion": 2})["by_group"] == {}


def test_a_query_is_judged_the_same_when_it_is_asked_again():
    run = Simulation.create()._run
    for _ in range(2):
        with pytest.raises(Refused, match="one statement"):
            run.query("SELECT 1; SELECT 2")
        columns = run.query("SELECT 1 AS one")["columns"]
        assert columns == ["one"]
        columns.clear()
