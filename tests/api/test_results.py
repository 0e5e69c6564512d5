import json
import pickle
import subprocess
import sys
from typing import get_args, get_origin, get_type_hints, is_typeddict

import msgspec
import numpy as np
import pytest
from small_games import advertise, still_game
from sqlmodel import select

from ceosim.api import Player, Refused, Simulation, leaderboard, results, run, sweep, verify
from ceosim.api.tables import Ledger
from ceosim.domain.names import GROUPS
from ceosim.replays.evaluation.results.result import distinct_labels

COUNT = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 6000) SELECT {} AS n FROM up"


@pytest.fixture(scope="module")
def sim():
    with run("baseline", days=60) as played:
        yield played


def assert_is(value, kind):
    """The value has exactly the type's keys, at every depth, and a `Table` wherever the type says so."""
    if get_origin(kind) is results.Table:
        assert isinstance(value, results.Table)
        columns, row = list(value.to_pandas().columns), get_args(kind)[0]
        assert len(value.to_pandas()) == len(value)
        assert sorted(columns) == sorted(get_type_hints(row))
        for item in value:
            assert_is(item, row)
    elif is_typeddict(kind):
        hints = get_type_hints(kind)
        assert kind.__required_keys__ <= value.keys() <= hints.keys()
        for name, item in value.items():
            assert_is(item, hints[name])
    else:
        msgspec.convert(value, kind)


def test_every_result_is_what_its_type_says_and_stays_plain_data(sim, tmp_path):
    other = sim.branch(55, shocks={56: 0.2})
    other.pricing.set_prices(A=99)
    other.step(5)
    for value, kind in [
        (sim.series(), results.Table[results.CompanyRow]),
        (sim.series(by_group=True), results.Table[results.GroupRow]),
        (sim.truth(45), results.Table[results.TruthRow]),
        (sim.events(31), results.Table[results.EventRow]),
        (sim.events(kind="ShockScheduled"), results.Table[results.EventRow]),
        (sim.departures(), results.Table[results.Loss]),
        (sim.lost_leads(), results.Table[results.Loss]),
        (sim.why(), results.Why),
        (sim.score(), results.Score),
        (sim.export(tmp_path, "plan"), results.Export),
        (sim.diff(other), results.Diff),
        (sim.decisions(), results.Table[results.RecordedDecision]),
        (sim.what_if(58, do="set_prices(A=19)", futures=2), results.WhatIf),
        (other.explain(days=55), results.Explanation),
        (other.explain(mistakes=True, days=55), results.Mistakes),
        (verify(sim), results.Verification),
    ]:
        assert_is(value, kind)
        assert json.loads(json.dumps(value)) == value
        copied = pickle.loads(pickle.dumps(value))
        assert_is(copied, kind)
        assert copied == value


def test_a_querys_answer_is_the_players_dict_and_also_a_frame(sim):
    sql = "SELECT day, amount FROM ledger WHERE day = {}"
    answer = sim.query(sql.format(3))
    assert answer == Player(sim._run).query(sql.format(3)) == json.loads(json.dumps(answer))
    assert pickle.loads(pickle.dumps(answer)).to_pandas().to_dict("records") == answer["rows"] != []
    assert list(sim.query(sql.format(-1)).to_pandas().columns) == ["day", "amount"]


@pytest.mark.parametrize(("column", "day"), [("n", None), ("n", 3), ("trim(n)", None)])
def test_a_researcher_reads_past_the_limit_on_rows(sim, column, day):
    whole = sim.query(COUNT.format(column), day=day, limit=None)
    assert (whole["row_count"], int(whole["rows"][-1]["n"]), "truncated" in whole) == (6000, 6000, False)


def test_the_limit_is_the_usual_one_unless_given_and_a_player_cannot_give_it(sim):
    assert sim.query(COUNT.format("n"))["row_count"] == 5000
    assert "first 5,500 rows" in sim.query(COUNT.format("n"), limit=5500)["warning"]
    assert sim.query("SELECT MAX(day) AS day FROM ledger", day=3, limit=None)["rows"] == [{"day": 3}]
    with pytest.raises(Refused, match="limit must be a whole number from 1"):
        sim.query("SELECT 1", limit=0)
    with pytest.raises(TypeError):
        Player(sim._run).query("SELECT 1", limit=None)


def test_a_session_takes_numpys_numbers_and_very_large_ones(sim):
    with sim.session() as session:

        def count(condition):
            return len(session.exec(select(Ledger).where(condition)).all())

        assert count(Ledger.day == np.int64(3)) == count(Ledger.day.in_(np.arange(3, 4))) == count(Ledger.day == 3) > 0
        assert count(Ledger.amount < np.float32(0)) == count(Ledger.amount < 0) > 0
        assert count(Ledger.day == 2**70) == 0
        assert count(Ledger.day < 10**400) == count(Ledger.day >= 0)


def test_events_counts_add_up_to_the_series(sim):
    days = sim.series().to_pandas()

    def total(kind, *names):
        return sum(event["fields"][name] for event in sim.events(kind=kind) for name in names)

    assert total("LeadsArrived", "lost", "subscribed", "negotiating", "unqualified") == days["leads"].sum()
    assert total("SubscribersReconsidered", "cancelled", "drifted_away") == days["cancellations"].sum() > 0
    assert total("SubscribersReconsidered", "upgraded") == days["upgrades"].sum()
    assert total("BillsPaid", "amount_cents") / 100 == pytest.approx(days["subscription_payment"].sum())
    assert total("DayClosed", "subscribers") == days["subscribers"].sum()
    assert {event["kind"] for event in sim.events(kind=["day_closed", "BillsPaid"])} == {"DayClosed", "BillsPaid"}


def test_events_name_their_groups_and_leave_a_players_own_keys_alone():
    sim = still_game()
    lead = advertise(sim, "E1")[0]
    sim.market.research_group("S2")
    sim.enterprise.reject_enterprise_deal([lead])
    with pytest.raises(Refused):
        sim.call("set_prices", group=99)

    assert [event["fields"]["group_id"] for event in sim.events(0, kind="GroupSurveyed")] == list(GROUPS[:6])
    assert sim.events(kind="StudyStarted")[0]["fields"]["study"]["group_id"] == "S2"
    assert sim.events(customer=lead)[0]["fields"]["batch"]["group_id"] == "E1"
    assert sim.events(kind="ThreadsRejected")[0]["fields"]["rejected"] == 1
    assert sim.events(kind="CommandHandled")[-1]["fields"]["arguments"] == {"group": 99}


def test_a_post_from_the_first_group_is_named_although_the_log_leaves_its_index_out(sim):
    posts = [post for event in sim.events(kind="PostsPublished") for post in event["fields"]["posts"]]
    customers = [post for post in posts if post["kind"] == "customer"]
    assert "S1" in {post["group_id"] for post in customers}
    assert all(post["group_id"] == GROUPS[post.get("group", 0)] for post in customers)


PROGRAM = """
from typing import assert_type

from ceosim.api import Simulation, contest, episode, results, run, verify

sim = run("baseline", days=7, on_progress=lambda done, total: print(done / total))
assert_type(sim, Simulation)
assert_type(sim.series()[0]["cash"], float)
assert_type(sim.series(by_group=True)[0]["group"], str)
assert_type(sim.query("SELECT 1", limit=None)["row_count"], int)
assert_type(sim.what_if(0, do="set_prices(A=9)")["effect"]["low"], float | None)
assert_type(sim.explain()["decisions"], results.Table[results.Decision])
assert_type(sim.explain(mistakes=True)["mistakes"][0]["cost"], float)
assert_type(sim.why()["causes"][0]["departures"], int)
assert_type(verify(sim)["verified"], bool)
assert_type(episode("a/b")["cash"], float)
assert_type(contest.board("cup")["final"], bool)
sim.diff(sim)["by_group"].to_pandas()
sim.report("report.html", what_ifs=[sim.what_if(0, drop="all")])
sim.score()["final_cahs"]  # wrong
sim.truth()[0]["day"].upper()  # wrong
sim.explain()["mistakes"]  # wrong
verify(sim, on_progress=lambda done: None)  # wrong
"""
# Only the front doors are read, since the whole engine takes mypy half a minute.
SETTINGS = """
[mypy]
follow_imports = skip
[mypy-ceosim.api,ceosim.api.*,ceosim.engine.progress,ceosim.replays.output.frames,ceosim.replays.reading.why.*]
follow_imports = silent
"""


def test_a_type_checker_knows_the_results_of_a_users_program(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "mypy.ini").write_text(SETTINGS)
    checked = subprocess.run([sys.executable, "-m", "mypy", "program.py"], cwd=tmp_path, capture_output=True, text=True)
    faulted = {int(line.split(":")[1]) for line in checked.stdout.splitlines() if ": error:" in line}
    assert faulted == {at for at, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}, checked.stdout


def test_the_results_of_many_games_have_their_types_here_too():
    games = sweep("idle", seeds=1, days=1, workers=1)
    assert isinstance(games, results.SweepRows) and isinstance(leaderboard(games), results.Ranking)
    assert results.SweepRow.__required_keys__ <= games[0].keys()
    assert get_type_hints(results.Tuning)["best"] is results.TrialRow
    assert {"Ranking", "Tuning", "WhatIf"} <= set(dir(results))


def test_settings_that_differ_in_days_are_told_apart_in_words():
    games = sweep("idle", seeds=1, days=[1, 2], workers=1)
    assert distinct_labels([board.setting for board in leaderboard(games).typed.boards]) == ["2 days", "1 day"]


@pytest.mark.parametrize("read_only", [False, True])
def test_a_closed_saved_run_refuses_whatever_needs_its_log(tmp_path, read_only):
    run("baseline", tmp_path / "run", days=2).close()
    closed = Simulation.open(tmp_path / "run", read_only=read_only)
    closed.close()
    arguments = {
        "call": ["get_settings"],
        "play": ["idle"],
        "query": ["SELECT 1"],
        "export": [tmp_path / "files"],
        "report": [tmp_path / "report.html"],
        "diff": [tmp_path / "run"],
        "what_if": [0],
        "dashboard_on": [1],
        "save": [tmp_path / "copy"],
        "submit": ["set_prices", {"A": 9}],
    }
    needless = {"create", "create_scored", "start", "open", "close", "day", "path", "has_writer"}
    for name in sorted({name for name in dir(Simulation) if name[0] != "_"} - needless):
        with pytest.raises(Refused, match="has been closed"):
            getattr(closed, name)(*arguments.get(name, ()), **({"day": 2} if name == "submit" else {}))
