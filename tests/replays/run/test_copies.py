import copy
import pickle
import pickletools

import pytest

from ceosim.api import Cancelled, Refused, Simulation, verify

WAYS = [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]


def busy(path=None):
    game = Simulation.create(path, days=60, log_queries=True)
    game.play("baseline", until=28)
    game.research.start_research_project(1)
    return game


@pytest.mark.parametrize("copied", WAYS)
@pytest.mark.parametrize("kept", ["in memory", "on disk", "read-only"])
def test_a_copy_is_the_same_game_in_memory_and_plays_on_by_itself(copied, kept, tmp_path):
    original = busy(None if kept == "in memory" else tmp_path / "run")
    with original, Simulation.open(original.path, read_only=True) if kept == "read-only" else original as source:
        twin, events, digest = copied(source), original.events(), original.digest
        assert (type(twin), twin.path, twin.digest) == (Simulation, None, digest)
        assert (twin.events(), twin.dashboard) == (events, original.dashboard)
        twin.pricing.set_prices(A=9)
        twin.step(10)
        assert (original.events(), original.digest) == (events, digest)
        original.pricing.set_prices(A=9)
        assert original.step(10) == twin.dashboard
        assert original.digest == twin.digest
    assert twin.query("SELECT MAX(day) AS day FROM ledger")["rows"] == [{"day": 38}]
    assert len(twin.events(kind="QueryAsked")) == (kept != "read-only")


@pytest.mark.parametrize("copied", WAYS)
def test_a_closed_game_is_refused_and_a_scored_one_keeps_its_seed_out_of_sight(copied):
    scored = Simulation.create_scored(player="Ada", seed=987654321, days=7)
    twin = copied(scored)
    assert "987654321" not in repr(twin) + twin._repr_html_() + str(twin.info())
    assert twin.info() == scored.info()
    scored.close()
    with pytest.raises(Refused, match="closed"):
        copied(scored)


def test_a_step_that_was_cut_short_is_finished_by_the_copy():
    def stop(done, total):
        if done == 3:
            raise Cancelled

    game = Simulation.create(days=14)
    with pytest.raises(Cancelled):
        game.play("baseline", on_progress=stop)
    twin = pickle.loads(pickle.dumps(game))
    assert twin.resume() == game.resume()
    assert twin.day == 7


def test_a_pickle_holds_the_log_and_no_live_object():
    names = {
        value for _, value, _ in pickletools.genops(pickle.dumps(busy())) if isinstance(value, str) and "." in value
    }
    assert names == {"ceosim.api.simulation", "ceosim.replays.run.run"}


def test_a_saved_game_is_a_run_with_the_same_log_and_never_overwrites_one(tmp_path):
    game = busy()
    game.save(tmp_path / "run")
    events = game.events()
    game.step(1)
    with pytest.raises(Refused, match="already exists"):
        game.save(tmp_path / "run")
    with Simulation.open(tmp_path / "run") as saved:
        assert saved.events() == events
        assert verify(saved)["verified"]
        saved.step(1)
        assert saved.digest == game.digest


def test_a_saved_game_keeps_its_players_name_and_a_scored_one_its_privacy(tmp_path):
    with Simulation.create(tmp_path / "run", days=7) as game:
        game.play("idle", until=1)
        game.save(tmp_path / "named")
        with pytest.raises(Refused, match="is not a folder"):
            game.save(tmp_path / "run/log.sqlite/below")
    with Simulation.open(tmp_path / "named", read_only=True) as saved:
        assert saved.info()["player"] == "idle"
    Simulation.create_scored(player="Ada", days=7).save(tmp_path / "scored")
    assert (tmp_path / "scored").stat().st_mode & 0o077 == 0
