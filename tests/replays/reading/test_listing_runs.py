"""Listing a folder of runs, following one that is being played, and a past day's dashboard."""

import shutil

import busy_game
import pytest

from ceosim.api import DamagedLog, Refused, Simulation, format_money, list_runs, run


def family(folder):
    return {row["name"]: row["parent"] for row in list_runs(folder)}


@pytest.fixture
def folder(tmp_path):
    with (
        run("baseline", tmp_path / "runs" / "first", days=8) as first,
        first.branch(4, tmp_path / "runs/a/b") as branch,
    ):
        branch.market.research_market()
        branch.branch(2, tmp_path / "runs" / "third").close()
    return tmp_path / "runs"


def test_a_listing_agrees_with_each_run(folder):
    listed = list_runs(folder)
    assert family(folder) == {"a/b": "first", "first": None, "third": "a/b"}
    assert [(row["info"]["fork_day"], row["info"]["player"]) for row in listed] == [
        (4, None),
        (None, "baseline"),
        (2, None),
    ]
    for row in listed:
        with Simulation.open(folder / row["name"], read_only=True) as sim:
            board = sim.dashboard
            assert row["info"] == sim.info() | {name: board[name] for name in ("day", "days", "cash", "outcome")}


def test_a_family_survives_a_move_and_a_stranger_of_the_same_name_is_no_parent(folder, tmp_path):
    moved = folder.rename(tmp_path / "moved")
    assert family(moved)["a/b"] == "first"
    shutil.rmtree(moved / "first")
    run("baseline", moved / "first", days=8, seed=1).close()
    assert family(moved) == {"a/b": None, "first": None, "third": "a/b"}


def test_of_copies_of_a_parent_the_one_with_most_of_its_path_is_chosen_and_then_the_one_beside(folder):
    for copy in ("b", "x/b", "y/a/b"):
        shutil.copytree(folder / "a" / "b", folder / copy)
    shutil.copytree(folder / "third", folder / "x" / "third")
    for gone, parents in [("y", ("a/b", "a/b")), ("a", ("b", "x/b")), ("x/b", ("b", "b"))]:
        shutil.rmtree(folder / gone)
        assert (family(folder)["third"], family(folder)["x/third"]) == parents


def test_a_branch_that_takes_its_parents_name_makes_no_circle(folder):
    shutil.rmtree(folder / "first")
    (folder / "a" / "b").rename(folder / "first")
    assert family(folder)["first"] is None


def test_damage_and_links_are_marked_or_passed_over(folder, tmp_path):
    Simulation.create(tmp_path / "outside").close()
    (folder / "linked").symlink_to(tmp_path / "outside")
    (folder / "half").mkdir()
    (folder / "half" / "log.sqlite").symlink_to(tmp_path / "outside" / "log.sqlite")
    (folder / "first" / "log.sqlite").write_bytes(b"not a log" * 100)
    damage = {row["name"]: row["damage"] for row in list_runs(folder)}
    assert list(damage) == ["a/b", "first", "half", "third"]
    assert ("damaged" in damage["first"], "link" in damage["half"], damage["third"]) == (True, True, None)
    with pytest.raises(DamagedLog):
        Simulation.open(folder / "first")


def test_a_scored_game_keeps_its_seed_until_it_ends():
    sim = Simulation.create_scored(player="Ada", seed=5, days=2)
    assert [sim.info()[name] for name in ("player", "sealed", "seed")] == ["Ada", True, None]
    sim.step(2)
    assert [sim.info()[name] for name in ("scored", "sealed", "seed")] == [True, False, 5]


def test_the_player_is_whoever_played_last(tmp_path, cli):
    with Simulation.create(tmp_path / "run", days=3) as sim:
        assert sim.info()["player"] is None
        sim.submit("next_day", {}, day=0)
        assert sim.info()["player"] == "by hand"
        assert list_runs(tmp_path)[0]["info"] == sim.info()  # while the writer has it open
    assert cli("resume", tmp_path / "run", "--agent", "idle").code == 0
    assert list_runs(tmp_path)[0]["info"]["player"] == "idle"


@pytest.mark.parametrize("cache", [True, False])
def test_a_reader_follows_its_writer_when_it_is_refreshed(tmp_path, cache):
    latest = "SELECT MAX(day) AS day FROM service_day"
    with Simulation.create(tmp_path) as writer, Simulation.open(tmp_path, read_only=True, cache=cache) as reader:
        for day in (2, 4):
            writer.step(2)
            assert reader.dashboard["day"] == day - 2
            assert (reader.refresh(), reader.refresh()) == (True, False)
            assert (reader.dashboard, reader.query(latest)["rows"]) == (writer.dashboard, [{"day": day}])
    assert (tmp_path / "tables.sqlite").exists() == cache


def test_a_past_dashboard_is_the_one_that_the_player_met():
    sim = Simulation(busy_game.play(busy_game.new_game(), days=24))
    sim = sim.branch(changes={"model_tiers.1.quality_factor": 0.5, "model_tiers.4.quality_factor": 0.95})
    sim.marketing.post_social_media("We have news.")
    sim.step(5)
    for day in (0, 1, 7, 22, 24, 26, 29):
        met, past = sim.branch(day).dashboard, sim.dashboard_on(day)
        for group, plans in past.pop("quality")["by_group"].items():
            assert plans == pytest.approx({plan: met["quality"]["by_group"][group][plan] for plan in "ABC"}, rel=1e-6)
        del met["quality"], met["inbox"]["threads_awaiting_you"]
        assert past == met
    assert past["posts"][0]["content"] == "We have news."
    with pytest.raises(Refused, match="day"):
        sim.dashboard_on(30)


def test_notes_are_the_same_whether_or_not_the_days_are_read(folder):
    with Simulation.open(folder / "first", read_only=True) as sim:
        for days in (None, range(1, 8)):
            calls = [event for event in sim.events(days) if event["kind"] == "CommandHandled"]
            assert sim.events(days, kind="CommandHandled") == calls != []


def test_money_has_three_styles():
    written = [format_money(-1234567.891, style) for style in ("dollars", "cents", "short")]
    assert written == ["-$1,234,568", "-$1,234,567.89", "-$1.23M"]
