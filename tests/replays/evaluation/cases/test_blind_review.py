import csv
import json
from collections import Counter

import openpyxl
import pytest
from case_samples import answer, case, read_csv, write_jsonl

from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.blinding import Blind

HOSTILE = '=1+1 </p></script><img src=x onerror="document.title=1"> & "quoted", {0}\nsecond line'
TEXTS = {"Maria Lopez": "Spend less.\n— MARIA", "openai/gpt-5": "As GPT 5, I side with lopez_maria.", "zelda": HOSTILE}


@pytest.fixture
def review(cli, tmp_path):
    def make(*options, cases=("zelda-case",), reviewers=("ann", "bo"), out="review"):
        acted = {"tool_calls": [{"tool": "post", "args": {"text": "by\nZelda"}}]}
        effect = {"mean": 987654, "low": 0, "high": 987654}
        answers = [answer(id, name, text, effect=effect, **acted) for id in cases for name, text in TEXTS.items()]
        files = write_jsonl(tmp_path / "c.jsonl", map(case, cases)), write_jsonl(tmp_path / "a.jsonl", answers)
        return cli("cases", "review", *files, "--out", tmp_path / out, "--reviewers", *reviewers, *options)

    return make


@pytest.fixture
def collect(cli, tmp_path):
    return lambda *given, out="ratings.csv": cli(
        "cases", "import", tmp_path / "review", *given, "--out", tmp_path / out
    )


def filled(tmp_path, reviewer="ann"):
    """Each case's answers get 5, 4 and 3 and the ranks 1, 2 and 3, in the order shown."""
    rows = read_csv(tmp_path / "review" / "forms" / f"{reviewer}.csv")
    codes = list(dict.fromkeys(row["code"] for row in rows if row["code"]))
    for row in (row for row in rows if row["code"]):
        place = codes.index(row["code"]) % 3
        verdict = "partly" if row["question"] == "criterion_1" else "met"
        row["rating"] = place + 1 if row["question"] == "rank" else verdict if "met" in row["allowed"] else 5 - place
    return rows


def save(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    return path


def assignments(tmp_path, folder="review"):
    return json.loads((tmp_path / folder / "key.json").read_text())["assignments"]


def test_no_form_holds_an_authors_name_or_an_effect(review, tmp_path):
    assert review("--hide", "spend").code == 0
    forms = list((tmp_path / "review" / "forms").iterdir())
    assert len(forms) == 4
    for form in forms:
        source = form.read_text(encoding="utf-8").casefold()
        assert [
            word for word in ("maria", "lopez", "openai", "gpt 5", "zelda", "987654", "spend") if word in source
        ] == []
    assert any(row["text"].startswith("'=1+1") for row in filled(tmp_path))


def test_ordinary_words_in_a_name_are_left_readable():
    answers = [Answer("c", "bold-plan", "Plan A is a bold plan."), Answer("c", "A", "Be bold, and plan. Claude")]
    blind = Blind([], [*answers, Answer("c", "claude-4", "4 days, says claude")])
    assert [blind.answer(one) for one in answers] == ["Plan A is a […].", "Be bold, and plan. […]"]


@pytest.mark.parametrize(
    ("author", "text", "shown"),
    [
        ("张伟", "我是张伟。", "我是[…]。"),
        ("Zoë", "Zoe\u0308's view, zoë2024", "[…]'s view, […]2024"),
        ("a-1", "a 1% cut, by A-1 and not a-12", "a 1% cut, by […] and not a-12"),
        ("Ann", "Ann cannot", "[…] cannot"),
    ],
)
def test_a_name_is_hidden_where_it_starts_and_ends(author, text, shown):
    assert Blind([], [Answer("c", author, text)]).text(text) == shown


def test_each_answer_goes_to_two_reviewers_in_shuffled_order(review, tmp_path):
    dealt = {"cases": [f"c{number}" for number in range(12)], "reviewers": ("ann,bo", "cy", "Zelda")}
    assert "Nothing was left to review for: Zelda" in review("--seed", 1, **dealt).err
    key = assignments(tmp_path)
    assert set(Counter((one["case"], author) for one in key for author in one["authors"].values()).values()) == {2}
    assert Counter(one["reviewer"] for one in key) == {"ann": 8, "bo": 8, "cy": 8}
    assert {next(iter(one["authors"].values())) for one in key} == set(TEXTS)
    review("--seed", 1, **dealt, out="again")
    assert assignments(tmp_path, "again") == key
    assert "already exists" in review(**dealt).err


@pytest.mark.parametrize(
    ("reviewers", "message"),
    [
        (("ann", "zelda"), "needs 2 reviewers"),
        (("ann", "Ann"), "named twice"),
        (("ann", "../bo"), "cannot name a file"),
    ],
)
def test_unfit_reviewers_are_refused(review, tmp_path, reviewers, message):
    assert message in review(reviewers=reviewers).err
    assert not (tmp_path / "review").exists()


def test_a_sheet_imports_the_same_however_it_was_saved(review, collect, tmp_path):
    review("--attributes", "Clarity", "risk sense")
    rows = filled(tmp_path)
    assert "No form yet from bo" in collect(save(tmp_path / "clean.csv", rows)).err
    ratings = read_csv(tmp_path / "ratings.csv")
    assert [one["author"] for one in ratings] == list(assignments(tmp_path)[0]["authors"].values())
    assert [(one["risk_sense"], one["met"], one["partly"], one["rank"]) for one in ratings] == [
        (score, "4", "1", rank) for score, rank in ("51", "42", "33")
    ]
    for row in (row for row in rows if row["code"]):
        row["rating"] = f"{row['rating']},0" if isinstance(row["rating"], int) else f" {row['rating'].upper()}."
    collect(save(tmp_path / "saved.csv", rows[::-1], delimiter=";"), out="again.csv")
    assert read_csv(tmp_path / "again.csv") == ratings
    assert "already exists" in collect(tmp_path / "clean.csv").err


def test_a_sheet_kept_as_a_workbook_imports_the_same(review, collect, tmp_path):
    review()
    rows, book = filled(tmp_path), openpyxl.Workbook()
    for row in (rows[0], *(row.values() for row in rows)):
        book.active.append(list(row))
    book.save(tmp_path / "ann.xlsx")
    assert collect(tmp_path / "ann.xlsx").code == collect(save(tmp_path / "ann.csv", rows), out="again.csv").code == 0
    assert read_csv(tmp_path / "ratings.csv") == read_csv(tmp_path / "again.csv")


def test_marks_that_are_missing_doubled_or_out_of_range_are_named_by_row(review, collect, tmp_path):
    review()
    rows = filled(tmp_path)
    rows[3]["rating"], rows[4]["rating"], rows[8]["rating"], rows[-1]["rating"] = "", 6, "maybe", 1
    rows[9] = rows[5]
    finished = collect(save(tmp_path / "faulty.csv", rows))
    for fault in (
        "row 5: domain is missing",
        "row 6: localization is '6'",
        "row 10: criterion_1 is 'maybe'",
        "row 11: reasoning is doubled",
        "no row for criterion_2",
        f"row {len(rows) + 1}: rank 1 is doubled",
    ):
        assert fault in finished.err
    assert not (tmp_path / "ratings.csv").exists()


def test_partial_leaves_out_an_unfinished_case(review, collect, tmp_path):
    review(cases=("c1", "c2"))
    rows = filled(tmp_path)
    rows[-1]["rating"] = ""
    assert collect(save(tmp_path / "half.csv", rows), "--partial", "--json").json["ratings"] == 3


def test_a_half_finished_form_is_named_by_reviewer_and_case(review, collect, tmp_path):
    review(cases=("c1", "c2", "c3"))
    rows = filled(tmp_path)
    for row in rows[len(rows) // 2 :]:
        row["rating"] = ""
    message = collect(save(tmp_path / "half.csv", rows), save(tmp_path / "bo.csv", filled(tmp_path, "bo"))).err
    order = {one["number"]: one["case"] for one in assignments(tmp_path) if one["reviewer"] == "ann"}
    assert f"ann has not finished 2 of 3 cases: {order[2]} (Case 2 on the form; " in message
    assert f"{order[3]} (Case 3 on the form; 33 to do)" in message
    assert "--partial" in message and "bo " not in message and len(message) < 250


def test_partial_takes_a_tie_for_unfinished(review, collect, tmp_path):
    review(cases=("c1", "c2"))
    rows = filled(tmp_path)
    rows[-1]["rating"] = 1
    told = collect(save(tmp_path / "tied.csv", rows), "--partial", "--json").json
    assert told["ratings"] == 3 and told["notes"][0].startswith("Left out as unfinished")


def test_an_earlier_and_a_later_file_are_joined_in_any_order_unless_a_mark_differs(review, collect, tmp_path):
    review()
    rows = filled(tmp_path)
    later = save(tmp_path / "later.csv", rows)
    rows[-1]["rating"], rows[3]["rating"] = "", "5.0"
    earlier = save(tmp_path / "earlier.csv", rows)
    assert collect(earlier, later, out="a.csv").code == collect(later, earlier, out="b.csv").code == 0
    assert read_csv(tmp_path / "a.csv") == read_csv(tmp_path / "b.csv")
    rows[3]["rating"] = 2
    assert "ann's marks differ on zelda-case" in collect(later, save(earlier, rows)).err


def test_a_form_in_the_wrong_place_says_so(cli, review, collect, tmp_path):
    review("--seed", 1)
    review("--seed", 1, cases=("another",), out="other")
    assert "another review" in collect(tmp_path / "other" / "forms" / "ann.csv").err
    assert "ceosim cases import" in cli("cases", "results", tmp_path / "review" / "forms" / "ann.csv").err
