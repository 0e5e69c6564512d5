import runpy
from pathlib import Path

import numpy as np
import pytest
from legibility import assert_readable
from pytest import approx

from ceosim.replays.evaluation.audit.archetypes import silhouette
from ceosim.replays.evaluation.audit.log_file import read_log
from ceosim.replays.output.sheets import write_sheet

EXAMPLE = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "simulated_contest.py"))

SMALL_LOG = """id,team,track,status,cause,score
7,Bo,plan,Cancelled,,
6,Cy,plan,Failed,packaging,99
5,Bo,plan,Finished,,70
4,,plan,Finished,,20
3,Al,plan,Finished,,70
2,Al,plan,Failed,timeout,
2,Al,plan,Failed,timeout,
10.0,al,act,Finished,,40.5
1,Al,plan,Finished,,50
"""


@pytest.fixture
def save(tmp_path):
    def to_file(content, name="submissions.csv"):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            header = list(max(content, key=len))
            write_sheet(path, header, ([row.get(column) for column in header] for row in content), replace=True)
        return path

    return to_file


@pytest.fixture
def audit(cli, save):
    return lambda content, *options: cli("audit", save(content), *options, "--json").json


def test_a_small_log_counted_row_by_row(audit):
    found = audit(SMALL_LOG)
    funnel = [tuple(stage.values()) for stage in found["participation"]["funnel"]]
    assert funnel == [("submitted", 3, 8), ("finished", 2, 5), ("finished in every track", 1, 3)]
    assert found["failures"]["rate"]["value"] == 2 / 8
    assert [(one["name"], one["failed"]) for one in found["failures"]["by_cause"]] == [("packaging", 1), ("timeout", 1)]
    records = {
        curves["track"]: [(r["position"], r["score"]) for r in curves["records"]] for curves in found["best_so_far"]
    }
    assert records == {"act": [(8, 40.5)], "plan": [(1, 50), (3, 70)]}
    top = found["saturation"]
    assert (top["ceiling"], top["teams_at_ceiling"], top["submissions_since"]) == (70, ["Al", "Bo"], 3)
    assert [board["saturated"] for board in top["by_track"].values()] == [False, True]


def test_a_contests_folder_in_the_terminal_says_what_missing_sections_need(cli, save):
    lines = [" ".join(line.split()) for line in cli("audit", save(SMALL_LOG).parent).out.splitlines()]
    assert "! The top is saturated in plan: Al, Bo share the ceiling of 70." in lines
    assert "Public against hidden public_score and hidden_score" in lines
    assert "Cost fingerprints tokens, calls, seconds or cost_usd" in lines


def test_a_spreadsheets_copy_under_other_names_gives_the_same_audit(audit):
    body = SMALL_LOG.split("\n", 1)[1].replace(",", ";").replace(".", ",").replace("Failed", "kaputt")
    saved = f"\ufeffLog;;;;;\n\nID;Who;Track;Status;Failure Cause;LB points\n{body};;;;;\n"
    options = "--column", "team=who", "--column", "public_score=LB Points", "--status", "Kaputt=failed"
    assert audit(saved, *options) == audit(SMALL_LOG)


def test_the_planted_faults_are_found(audit):
    found = audit(EXAMPLE["submissions"]())
    assert found["missing"] == {}
    for track in found["public_against_hidden"]:
        assert [one["team"] for one in track["teams"] if one["overfitted"]] == ["Kestrel"]
    assert [one["term"] for one in found["composite"]["terms"] if one["inert"]] == ["match", "match"]
    assert found["composite"]["track_weights"] == {"planning": 0.4, "execution": 0.6}
    for track in found["archetypes"]:
        assert {frozenset(kind["teams"]) for kind in track["archetypes"]} == {
            frozenset(EXAMPLE["TEAMS"][start::3]) for start in range(3)
        }
    assert sum("Kestrel may be overfitted" in one or "match is inert" in one for one in found["warnings"]) == 4


def test_a_sound_contest_raises_no_warning(audit):
    luck = np.random.default_rng(0)
    columns = "public_score", "hidden_score", "term_style"
    skills = [*range(0, 60, 5), 90]
    rows = [{"team": f"t{skill}"} | {column: luck.normal(skill, 2) for column in columns} for skill in skills]
    assert audit(rows)["warnings"] == []


def test_two_overfitters_do_not_hide_each_other(audit):
    rows = [{"team": f"t{n}", "public": 50 + n + n % 3 + 30 * (n < 2), "hidden": 50 + n} for n in range(10)]
    [track] = audit(rows)["public_against_hidden"]
    assert {one["team"] for one in track["teams"] if one["overfitted"]} == {"t0", "t1"}


def test_a_rich_teams_ordinary_swing_is_not_overfitting(audit):
    # Many scores swing by a factor of 3, but in dollars the last team's fall dwarfs the rest.
    rows = [
        {"team": f"t{n}", "hidden": 1.5**n, "public": 1.5**n * (3 ** (n % 3 - 1) if n < 15 else 1)} for n in range(20)
    ]
    rows.append({"team": "rich", "hidden": 1400, "public": 4200})
    [track] = audit(rows)["public_against_hidden"]
    assert [(one["public_place"], one["hidden_place"]) for one in track["teams"] if one["team"] == "rich"] == [(1, 3)]
    assert not any(one["overfitted"] for one in track["teams"])


def test_public_against_hidden_from_two_boards(cli, save):
    public = save("team,score\na,1\nb,2\nc,3\nd,4\ne,0\ne,5\n", "public.csv")
    private = save("Team Name,Score\ne,4\nd,2\nC,3\nb,0\na,1\n", "private.csv")
    [found] = cli("audit", public, "--hidden", private, "--json").json["public_against_hidden"]
    assert (found["pearson"]["value"], found["spearman"]["value"]) == approx((0.8, 0.8))
    assert (found["optimism"]["value"], found["mean_places_moved"]) == (1, 0.8)
    assert [(one["team"], one["public_place"]) for one in found["teams"]] == list(
        zip("ecdab", (1, 3, 2, 5, 4), strict=True)
    )
    flipped = cli("audit", public, "--hidden", private, "--lower-is-better", "--json").json
    assert flipped["saturation"]["ceiling"] == 0
    assert flipped["public_against_hidden"][0]["optimism"]["value"] == 0  # e now stands on its 0


def test_the_selected_submission_stands_for_its_team_and_side_files_join_by_id(cli, save):
    log = save("id,team,public,selected\n1,a,9,no\n2,a,5,yes\n3,b,7,\n")
    side = save("id,Final\n1,1\n2,2\n3,3\n", "final.csv")
    [found] = cli("audit", side, log, "--column", "hidden_score=final", "--json").json["public_against_hidden"]
    assert [(one["public_score"], one["hidden_score"]) for one in found["teams"]] == [(7, 3), (5, 2)]


def test_a_composite_worked_out_on_paper(audit):
    # Weight × deviation is 0.6 × 5, 0.3 × 7.5 and 0.1 × 0.5. Scaled from 0 to 1, a wins while public is over half.
    log = "team,public,hidden,term_match\na,60,40,0\nb,50,55,1\n"
    found = audit(log)["composite"]
    assert [(one["team"], one["score"]) for one in found["board"]] == [("a", 48), ("b", 46.6)]
    assert [one["influence"] for one in found["terms"]] == approx([3 / 5.3, 2.25 / 5.3, 0.05 / 5.3])
    assert [one["teams_moved_without"] for one in found["terms"]] == [2, 0, 0]
    # Public's share s wins it for a when 10 s > 11.5 (1 − s), which is from 0.535.
    assert [tuple(one.values()) for one in found["sweeps"][0]["stretches"]] == [(0, 0.53, ["b"]), (0.54, 1, ["a"])]
    assert found["scales"][1]["share_of_wins"] == approx({"b": 0.75, "a": 0.25}, abs=0.03)
    reweighted = audit(log, "--weight", "public=4", "--weight", "hidden=1", "--weight", "match=4")["composite"]
    assert [scale["winners"] for scale in reweighted["scales"]] == [["a"], ["b"], ["b"], ["b"]]


def test_weights_may_come_from_the_log_and_a_missing_track_counts_as_zero(audit):
    found = audit(
        "team,track,public,hidden,weight_public,weight_hidden,track_weight\n"
        "a,x,10,20,0.5,0.5,0.25\na,y,30,50,0.5,0.5,0.75\nb,y,60,40,0.5,0.5,0.75\n"
    )["composite"]
    assert [(one["team"], one["score"]) for one in found["board"]] == [("b", 37.5), ("a", 33.75)]


def test_costs_and_failure_modes(audit):
    rows = [
        {"team": f"t{n}", "score": 100 - 10 * n, "tokens": 1000 * (n + 1), "mode_invented_tool": n} for n in range(8)
    ]
    found = audit([*rows, rows[0] | {"tokens": 3000, "score": 98}])
    [costs], [mode] = found["cost_fingerprints"], found["failure_modes"]
    assert costs["teams"][0]["measures"]["tokens"] == approx(
        {"runs": 2, "mean": 2000, "median": 2000, "variation": 0.5**0.5}
    )
    assert (mode["runs_affected"], mode["occurrences"]) == (7, 28)
    assert (mode["mean_score_with"], mode["mean_score_without"]) == (60, 99)
    assert mode["spearman_with_score"]["value"] == approx(-1)
    assert mode["goes_with_worse_scores"]


def test_the_silhouette_and_the_typical_run(audit):
    line = np.array([0, 2, 6, 20.0])  # the four silhouettes are 4/6, 2/4, and 0 for each run that is alone
    assert silhouette(abs(line[:, None] - line), np.array([0, 0, 1, 2])) == approx((4 / 6 + 2 / 4) / 4)
    rows = [{"id": f"r{turns}", "score": turns, "Behavior: Turns": turns} for turns in (1, 2, 3, 21, 22, 23)]
    [found] = audit(rows)["archetypes"]
    assert found["silhouette"] == approx((19.5 / 21 + 19 / 20 + 17.5 / 19) / 3)
    kinds = [(kind["traits"], kind["typical_run"], kind["mean_score"]) for kind in found["archetypes"]]
    assert kinds == [("low turns", "r2", 2), ("high turns", "r22", 22)]


@pytest.mark.parametrize(
    "dates",
    [
        ("2025-11-02T09:00:00Z", "2025-11-02T09:30:00+01:00"),
        ("1/2/2026 1:00 PM", "1/2/2026 11:00 AM"),
        ("01.12.2025", "30.11.2025"),
        ("45990.5", "45990.25"),
    ],
)
def test_dates_set_the_order(audit, dates):
    [curves] = audit("id,submitted at,score\n1,{},9\n2,{},5\n".format(*dates))["best_so_far"]
    assert [record["submission"] for record in curves["records"]] == ["2", "1"]


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        ("team,status\na,kaputt\n", (), "row 2, column status: 'kaputt' is not a known status"),
        ("team,points\na,1\n", (), "--column public_score=HEADER"),
        ("team,score\n", (), "no submissions"),
        ("id,score\n1,5\n1,6\n", (), "row 3, column public_score: '6' disagrees with"),
        ("date,score\n1/2/2026,5\n2/1/2026,6\n", (), "may start with the day or the month"),
        ("team,score\na,1\n", ("--column", "pubic_score=score"), "Did you mean 'public_score'"),
        ("team,score\na,1\n", ("--weight", "hidden=1"), "unknown term 'hidden'"),
        ("team,score\na,1\n", ("--weight", "public=nan"), "must be from 0"),
        ("team,score\na,1\n", ("--weight", "0.6"), "takes NAME=VALUE"),
        ("score,weight_public\n1,0.5\n2,0.6\n", (), "holds both 0.5 and 0.6"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(cli, save, log, options, message):
    finished = cli("audit", save(log), *options)
    assert (finished.code, finished.out, finished.err.count("\n")) == (1, "", 1)
    assert message in finished.err


def test_the_page_has_every_section_and_names_stay_text(cli, save, tmp_path, browse):
    name = "=<b>$\\x$</b>\x1b[31m"
    rows = [row | {"team": row["team"].replace("Kestrel", name)} for row in EXAMPLE["submissions"]()]
    finished = cli("audit", save([row for row in rows if row["track"] == "planning"]), "--html", tmp_path / "a.html")
    assert "\x1b" not in finished.out
    assert "! =<b>$\\x$</b>" in finished.out
    for width, dark in ((1200, False), (390, True)):
        tab = browse(tmp_path / "a.html", width, dark)
        assert_readable(tab)
        assert (tab.locator("h2").count(), tab.locator("svg").count(), tab.locator("b").count()) == (10, 5, 0)
        assert any(text.startswith("=<b>$\\x$</b>") for text in tab.locator("svg text").all_text_contents())


def test_dates_may_have_month_names(tmp_path):
    rows = ['a,"November 3, 2025 1:05 PM",1', "b,3-Nov-25 9:15,2", "c,28 Oct 2025,3", "d,2025-11-04,4"]
    (tmp_path / "log.csv").write_text("\n".join(["team,date,score", *rows]))
    assert [submission.team for submission in read_log([tmp_path / "log.csv"]).submissions] == ["c", "b", "a", "d"]
