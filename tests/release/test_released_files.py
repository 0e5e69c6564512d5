"""Whatever else the release wrote to read again later is still read, with the same outcome."""

import json
import subprocess
import sys

from release import observing
from release.observing import operating_in
from release.pinned import assert_unchanged, released, unpack

KIT_LAUNCHER = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from novamind_api._operation import main
sys.exit(main(sys.argv[2:], kit=pathlib.Path.cwd(), engine_python=sys.executable))
"""


def test_a_half_finished_sweep_plays_only_the_missing_games(tmp_path):
    folder = unpack("sweep", tmp_path)
    finished = (folder / "sweep.csv").read_bytes()
    found = observing.sweep(folder)
    assert (found["first"]["played"], found["again"]["played"], found["rows"]) == (8, 0, 16)
    assert (folder / "sweep.csv").read_bytes().startswith(finished)
    assert_unchanged(released("sweep"), found)


def test_an_old_run_and_a_new_one_share_a_leaderboard(tmp_path):
    assert_unchanged(released("ladder"), observing.ladder(unpack("ladder", tmp_path)))


def test_an_open_contest_takes_another_submission_and_finishes(tmp_path):
    assert_unchanged(released("contest"), observing.contest(unpack("contest", tmp_path)))


def test_a_kit_of_the_release_still_starts_the_engine(tmp_path):
    kit, folder = unpack("kit", tmp_path), unpack("session", tmp_path)
    query = ["query", "SELECT MAX(day) AS day, COUNT(*) AS entries FROM ledger"]
    with operating_in(folder):
        done = subprocess.run([sys.executable, "-I", "-c", KIT_LAUNCHER, kit, *query], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_unchanged(released("session")["session"]["ledger"], json.loads(done.stdout))


def test_a_review_key_turns_returned_sheets_into_the_same_ratings(tmp_path):
    assert_unchanged(released("review"), observing.review(unpack("review", tmp_path)))


def test_a_cut_case_still_knows_its_run(tmp_path):
    unpack("standard", tmp_path)
    assert_unchanged(released("cut_cases"), observing.cut_cases(unpack("cut_cases", tmp_path)))


def test_tuned_parameters_play_the_same_game(tmp_path):
    assert_unchanged(released("tuned"), observing.tuned(unpack("tuned", tmp_path)))


def test_a_saved_what_if_appears_in_a_report(tmp_path, cli):
    saved, page = unpack("what_if", tmp_path) / "whatif.json", tmp_path / "report.html"
    finished = cli("report", unpack("ladder", tmp_path) / "baseline-1", "--whatif", saved, "--out", page, "--json")
    assert str(page) in finished.json.values()
    assert "What if, on day 21" in page.read_text(encoding="utf-8")
