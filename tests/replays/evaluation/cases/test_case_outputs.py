import pytest

from ceosim.replays.evaluation.cases.outputs import append_lines

STEPS = [
    "cut absent --day 1 --out {}.jsonl",
    "check absent --out {}.jsonl",
    "answer absent --model m --out {}.jsonl",
    "memos absent --out {}.jsonl",
    "play absent absent --out {}.jsonl",
    "judge absent absent --model m --out {}.csv",
    "gate absent absent --solver s --out {}.jsonl",
    "review absent absent --reviewers ann --out {}",
    "import absent absent --out {}.csv",
    "results absent --html {}.html",
]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("step", STEPS)
def test_the_output_is_checked_before_any_input_is_read(cli, tmp_path, step):
    (tmp_path / "file").write_text("mine")
    finished = cli("cases", *step.format("file/out").split())
    assert (finished.code, "not a folder" in finished.err) == (1, True), finished.err


def test_ratings_are_not_written_under_a_workbooks_name(cli):
    assert "End it in .csv" in cli("cases", "import", "absent", "absent", "--out", "ratings.xlsx").err


def test_answers_are_not_added_to_an_array(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('[{"case": "c", "author": "a", "text": "Cut."}]')
    assert "one object a line" in cli("cases", "answer", "absent", "--model", "m", "--out", "a.jsonl").err


def test_lines_that_do_not_fit_on_the_disk_leave_no_half_line(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "a.jsonl"
    append_lines(path, "first\n")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            append_lines(path, "second and longer\n")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "first\n"
