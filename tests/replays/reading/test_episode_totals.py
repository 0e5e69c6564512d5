import pytest

from ceosim.domain.notes.episode import EpisodeEnded, EpisodeStarted, MemorySaved, TurnTaken
from ceosim.engine.store.log import Kind
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.reading.episode import Episode, episode_of, memories
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference

START = EpisodeStarted("lab/model", "shell", scored=True, at=0)


@pytest.fixture
def run():
    return Run.create(load_scenario("standard", days=14), seed=1, scored=True)


def test_a_run_that_no_model_played_has_no_episode(run):
    assert episode_of(run.history) is None


def test_turns_are_totalled_across_a_break(run):
    run.record(Kind.NOTE, [START, TurnTaken(100, 10, 0.25)])
    run.step(7)
    run.record(Kind.NOTE, [EpisodeEnded("incomplete", 0, "the provider failed")])
    stopped = episode_of(run.history)
    assert (stopped.ending, stopped.cause) == ("incomplete", "the provider failed")

    run.record(Kind.NOTE, [START, TurnTaken(200, 20, 0.5)])
    run.step(7)
    assert episode_of(run.history) == Episode("lab/model", "shell", True, "horizon", None, 0, 2, 300, 30, 0.75, 1)
    assert first_difference(run.history) is None


def test_a_killed_harness_leaves_an_incomplete_episode_and_an_unpriced_turn_no_cost(run):
    run.record(Kind.NOTE, [START, TurnTaken(1, 1, 0.25), TurnTaken(1, 1)])
    episode = episode_of(run.history)
    assert (episode.ending, episode.turns, episode.cost_dollars) == ("incomplete", 2, None)


def test_a_branch_has_the_memory_of_its_day_and_totals_of_its_own(run):
    run.record(Kind.NOTE, [START, TurnTaken(100, 10), MemorySaved("week 1")])
    run.step(7)
    run.call("set_prices", {"A": 9})
    run.record(Kind.NOTE, [MemorySaved("week 2")])
    branch = run.branch(7)
    assert memories(branch.history) == [(0, "week 1")]
    assert episode_of(branch.history) is None

    branch.record(Kind.NOTE, [EpisodeStarted("lab/other", "tools", scored=False, at=0), TurnTaken(5, 1)])
    episode = episode_of(branch.history)
    assert (episode.model, episode.scored, episode.first_day, episode.tokens) == ("lab/other", False, 7, 6)


def test_a_move_by_anyone_else_during_a_break_makes_the_episode_unscored(run):
    run.record(Kind.NOTE, [START, EpisodeEnded("incomplete", 0, "the provider failed")])
    run.call("get_settings", {})
    assert episode_of(run.history).scored
    run.call("set_prices", {"A": 9})
    assert not episode_of(run.history).scored
