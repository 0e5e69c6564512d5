from contextlib import suppress

import pytest

import novamind_api
from ceosim.api import Refused, Simulation, serve, verify
from ceosim.replays.agents.baseline import baseline
from ceosim.replays.reading.export import TABLES

CASH = "SELECT SUM(amount) AS cash FROM ledger"


def inquisitive(player):
    player.query(CASH)
    baseline(player)
    with suppress(Refused):
        player.query("SELECT budget FROM customers")


def noted(game, day=None):
    return [(event["fields"]["sql"], event["fields"]["refusal"]) for event in game.events(day, kind="QueryAsked")]


def test_queries_are_noted_with_their_refusals_and_change_nothing_else(tmp_path):
    plain, noting = Simulation.create(days=35), Simulation.create(tmp_path / "run", days=35, log_queries=True)
    with noting:
        for name, game in {"plain": plain, "noting": noting}.items():
            game.play(inquisitive)
            game.export(tmp_path / name, "plan")
        assert not noted(plain)
        (first, none), (second, refusal) = noted(noting, 7)
        assert (first, none, second) == (CASH, None, "SELECT budget FROM customers")
        assert "no such column: budget" in refusal
        assert noting.digest == plain.digest
        assert verify(noting)["verified"]
        assert noting.score() == plain.score()
        assert noting.diff(plain) == plain.diff(plain) | {"a": noting.diff(plain)["a"]}
        assert (tmp_path / "noting/plan.json").read_text() == (tmp_path / "plain/plan.json").read_text()
        assert noting.what_if(14, do="set_prices(A=9)")["effect"] == plain.what_if(14, do="set_prices(A=9)")["effect"]
        for table in TABLES:
            assert noting.query(f"SELECT * FROM {table}") == plain.query(f"SELECT * FROM {table}")
        assert len(noted(noting)) == 10  # the game is over, so those were nobody's play


def test_a_branch_from_a_day_has_none_of_that_days_queries_and_notes_its_own():
    game = Simulation.create(days=21, log_queries=True)
    game.play(inquisitive, until=14)
    child = game.branch(7)
    assert (len(noted(child)), noted(child, 7)) == (2, [])
    child.query(CASH)
    child.query(CASH, day=3)
    assert noted(child, 7) == [(CASH, None)]


def test_whatever_is_sent_as_a_query_is_refused_as_ever_and_noted_within_bounds():
    game = Simulation.create(days=7, log_queries=True)
    for sql in (None, 7, "SELECT '\ud800'", "SELECT 1" + " " * 5_000_000, "DELETE FROM ledger"):
        with pytest.raises(Refused):
            game.query(sql)
    assert [sql[:10] for sql, refusal in noted(game) if refusal] == [
        "None",
        "7",
        "SELECT '?'",
        "SELECT 1  ",
        "DELETE FRO",
    ]
    assert max(len(sql) for sql, _ in noted(game)) == 100_000


def test_a_saved_run_notes_queries_only_while_it_is_asked_to(tmp_path, monkeypatch):
    folder = tmp_path / "run"
    for asked in (True, False):
        with serve(folder, log_queries=asked) as environment:
            for name, value in environment.items():
                monkeypatch.setenv(name, value)
            novamind_api.query(f"SELECT {asked}")
    with pytest.raises(Refused, match="read-only cannot log queries"):
        Simulation.open(folder, read_only=True, log_queries=True)
    with Simulation.open(folder, log_queries=True) as game, Simulation.open(folder, read_only=True) as reader:
        game.query(CASH)
        reader.query("SELECT 2")
        assert noted(game) == [("SELECT True", None), (CASH, None)]
