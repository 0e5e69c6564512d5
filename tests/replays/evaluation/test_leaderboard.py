import csv
import json

import pytest
from legibility import assert_readable

from ceosim.api import Simulation
from ceosim.domain.notes.episode import EpisodeEnded, EpisodeStarted, TurnTaken
from ceosim.engine.store.log import Kind
from ceosim.replays.evaluation.results.result import Setting, fingerprint
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.output.sheets import write_sheet
from ceosim.replays.run.run import Run

HEADER = ("agent", "seed", "status", "final_cash", "survival_days", "scenario", "rules", "days", "scored")
ODD_NAME = "=1+1 <img src=x> [bold]$a$"


def games(agent, cash, scenario="default", rules="standard", scored="no"):
    """Negative cash is a bankruptcy on day 100, and None a crash on day 60 with a fortune in the bank."""
    for seed, amount in enumerate(cash, start=1):
        ending = ("crashed", 9e9, 60) if amount is None else ("bankrupt", amount, 100)
        yield agent, seed, *(("horizon", amount, 500) if (amount or 0) > 0 else ending), scenario, rules, 500, scored


@pytest.fixture
def results(tmp_path):
    rows = [
        *games("steady", [1000.5 + 100 * step for step in range(8)]),
        *games(ODD_NAME, [-5, None, 100, 200, 300, 400, 600, 80_000]),
        *games("weak", [10] * 8),
    ]
    write_sheet(tmp_path / "results.csv", HEADER, rows)
    return tmp_path / "results.csv"


def boards(cli, *arguments):
    return cli("leaderboard", *arguments, "--json").json["boards"]


def test_the_table_against_figures_worked_by_hand(cli, results):
    (board,) = boards(cli, results)
    assert [each["agent"] for each in board["standings"]] == ["steady", ODD_NAME, "weak"]
    odd = board["standings"][1]
    assert (odd["runs"], odd["bankruptcies"], odd["crashes"], odd["best"]) == (8, 1, 1, 80_000)
    assert [odd[name]["value"] for name in ("mean", "median", "interquartile_mean")] == [10_200, 250, 250]
    assert odd["survival_days_mean"] == (100 + 60 + 6 * 500) / 8
    assert f"By the best run, {ODD_NAME} would lead." in board["warnings"]
    assert boards(cli, results, "--rank-by", "best")[0]["standings"][0]["agent"] == ODD_NAME


def test_it_says_who_can_be_told_apart(cli, results):
    pairs = {(pair["ahead"], pair["behind"]): pair for pair in boards(cli, results)[0]["comparisons"]}
    assert pairs["steady", "weak"]["corrected_p_value"] == 3 * 2 / 2**8  # three pairs; eight wins of eight
    assert not pairs[ODD_NAME, "steady"]["told_apart"]
    out = cli("leaderboard", results).out
    assert "steady beats weak" in out
    assert f"The lead is not settled: {ODD_NAME} and steady cannot be told apart; about " in out


def test_settings_are_kept_apart_and_unscored_play_is_marked(cli, tmp_path):
    rows = [*games("a", [1], rules="original"), *games("a", [2], "hard"), *games("a", [3])]
    write_sheet(tmp_path / "r.csv", HEADER, [*rows, *games("b", [4, 4], scored="yes")])
    found = boards(cli, tmp_path / "r.csv")
    assert [(board["title"], board["standings"][-1]["best"]) for board in found] == [
        ("default, standard rules, 500 days", 3),
        ("hard, standard rules, 500 days", 2),
        ("default, original rules, 500 days", 1),
    ]
    assert [each["unscored"] for each in found[0]["standings"]] == [0, 1]
    assert all(cause in " ".join(found[0]["warnings"]) for cause in ("seen the seed: a.", "the same seeds"))


def test_repeats_on_one_seed_are_not_more_evidence(cli, tmp_path):
    rows = [(agent, 42, base + repeat) for agent, base in (("a", 100), ("b", 0)) for repeat in range(9)]
    write_sheet(tmp_path / "r.csv", ("Model", "Seed", "Cash"), rows)
    (board,) = boards(cli, tmp_path / "r.csv")
    leader = board["standings"][0]
    assert (leader["runs"], leader["best"], leader["median"]) == (9, 108, {"value": 104, "low": None, "high": None})
    assert not board["comparisons"][0]["told_apart"]


def test_other_code_under_one_name_is_another_agent(cli, tmp_path):
    write_sheet(tmp_path / "r.csv", ("agent", "agent_id", "cash"), [("a", "x1", 3), ("A", "x1", 3), ("a", "x2", 1)])
    standings = boards(cli, tmp_path / "r.csv")[0]["standings"]
    assert [(each["agent"], each["runs"]) for each in standings] == [("a (x1)", 2), ("a (x2)", 1)]


def test_a_file_saved_by_a_spreadsheet_gives_the_same_board(cli, results, tmp_path):
    header, *rows = csv.reader(results.read_text().splitlines())
    with (tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Our results"], [], [name.replace("_", " ").title() for name in header]])
        for agent, seed, status, cash, *rest in reversed(rows):
            grouped = f"{float(cash):,.2f}".translate(str.maketrans(",.", ".,"))
            writer.writerows([[agent, seed, status.upper(), grouped, *rest], [""] * len(header)])
    assert boards(cli, tmp_path / "saved.csv") == boards(cli, results)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("agent,seed\na,1", "no column 'final_cash'"),
        ("agent,cash\n", "no results"),
        ("agent,cash\na,", "row 2, column final_cash: '' is blank"),
        ("agent,cash\n,5", "row 2, column agent"),
        ("agent,cash,status\na,5,won", "'won' is none of: horizon"),
        ("agent,cash,seed\na,5,1.2E+37", "not an exact whole number"),
        ("agent,cash,format_version\na,5,2", "format version 2"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(cli, tmp_path, text, cause):
    (tmp_path / "r.csv").write_text(text)
    assert cause in cli("leaderboard", tmp_path / "r.csv").err


def test_runs_join_the_board_of_a_sweep_with_their_scenario(cli, tmp_path):
    scenario = load_scenario("standard", "hard", days=7)
    for folder, days in (("whole", 7), ("cut", 3)):
        with Run.create(scenario, 2**100, tmp_path / "runs" / folder, scored=True) as run:
            run.record(Kind.NOTE, [EpisodeStarted("some/model", "tools", True, 0), TurnTaken(10, 10, days / 2)])
            run.step(days)
            run.record(Kind.NOTE, [EpisodeEnded(run.outcome or "incomplete", 0)])
            start = run.history.start
    with Simulation.create(tmp_path / "runs" / "idle-5-2", seed=5, days=7, scenario="hard") as sim:
        sim.step(7)
        sim.branch(day=3, path=tmp_path / "runs" / "fork").close()
    setting = "renamed", fingerprint(bytes(start.scenario)), "standard", start.rules_version, 7
    write_sheet(tmp_path / "r.csv", ("agent", "cash", *Setting.__struct_fields__), [("swept", 1, *setting)])

    shared, branched = boards(cli, tmp_path / "runs", tmp_path / "runs" / "whole", tmp_path / "r.csv")
    assert shared["title"] == "hard, standard rules, 7 days" and "branched" in branched["title"]
    idle, model, swept = shared["standings"]
    assert [each["agent"] for each in (idle, model, swept)] == ["idle", "some/model (tools)", "swept"]
    assert (model["runs"], model["incomplete"], model["unscored"], model["cost_usd_mean"]) == (2, 1, 0, 2.5)
    assert model["mean"]["value"] == idle["best"] / 2
    assert str(2**100) not in json.dumps(shared)
    assert boards(cli, f"mine={tmp_path}/runs/cut")[0]["standings"][0]["agent"] == "mine"


def test_names_stay_text_in_the_csv_and_nothing_else_is_overwritten(cli, results, tmp_path):
    for _ in range(2):
        assert cli("leaderboard", results, "--out", tmp_path / "board.csv").code == 0
    steady, odd, _ = csv.DictReader((tmp_path / "board.csv").read_text().splitlines())
    assert (steady["beats"], steady["median"]) == ("weak", "1350.5")
    assert odd["agent"] == steady["not_told_apart_from"] == f"'{ODD_NAME}"
    assert "already exists" in cli("leaderboard", results, "--out", results).err


def test_the_page_fits_a_phone_and_shows_names_as_text(cli, results, tmp_path, browse):
    cli("leaderboard", results, "--html", tmp_path / "board.html")
    tab = browse(tmp_path / "board.html", width=360)
    assert tab.locator("tbody tr").nth(1).locator("td").nth(1).inner_text() == ODD_NAME
    assert (tab.locator("img").count(), tab.locator("svg").count()) == (0, 1)


def test_close_results_and_long_names_are_told_apart_or_it_says_why_not(cli, tmp_path, browse):
    stem = "provider/a-very-long-name-of-a-model-that-thinks-"
    cash = {f"{stem}high": 1_004_400, f"{stem}low": 1_001_000, "idle": 900_000}
    rows = "".join(f"{agent},{seed},{amount + seed}\n" for agent, amount in cash.items() for seed in range(6))
    (tmp_path / "close.csv").write_text(f"agent,seed,final_cash\n{rows}")
    out = cli("leaderboard", tmp_path / "close.csv", "--html", tmp_path / "board.html").out
    assert "No outcome could have told any pair apart. With 3 pairs to compare, that takes at least 7 shared" in out
    tab = browse(tmp_path / "board.html", width=390, dark=True)
    assert_readable(tab)
    assert tab.locator("table").first.locator("td:last-child").all_inner_texts() == ["$1.004M", "$1.001M", "$900k"]
    assert tab.locator(".key li").all_inner_texts() == ["One seed", "Interquartile mean", "Its 95% interval"]
    labels = "".join(tab.locator("svg text").all_text_contents())
    assert "high" in labels
    assert "low" in labels
