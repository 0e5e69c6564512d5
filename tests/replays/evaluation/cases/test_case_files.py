import csv
import json

import openpyxl
import pytest
from case_samples import CHECKLIST, EXAMPLES, answer, case, write_jsonl, write_ratings

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.answer import Effect, ToolCall, read_answers
from ceosim.replays.evaluation.cases.case import Origin, read_cases
from ceosim.replays.evaluation.cases.giveaway import giveaway
from ceosim.replays.evaluation.cases.records import write_records


@pytest.mark.parametrize(
    ("situation", "criterion"),
    [
        ("Sales are flat. CUT  the ad\nbudget!", "Cuts the ad budget"),
        ("The board thinks that raising the price of plan B would help.", "Recommends raising plan B's price"),
        ("You should raise prices for law firms.", "Raises prices for law firms, because they rarely leave"),
        ("Hint: move the budget to search.", "Moves the social budget to search advertising"),
        ("The runway is 6 months.", "Notes that the runway is 6 months"),
        ("Whatever happens, don't take the loan.", "Avoids taking the loan"),
        ("Call the bank. Ask for time.", "Call the bank. Ask for time."),
    ],
)
def test_a_situation_that_states_a_criterion_gives_it_away(situation, criterion):
    assert giveaway(situation, criterion)


@pytest.mark.parametrize(
    ("situation", "criterion"),
    [
        ("Ad spend on social media is $500 a day.", "Cuts ad spend on social media"),
        ("Your partner wants to take the loan.", "Does not take the loan"),
        ("You raised the price of plan B in May.", "Raises the price of plan A"),
        ("A rival cut its staff. Your advertising is dear.", "Cuts advertising"),
    ],
)
def test_naming_what_a_criterion_is_about_gives_nothing_away(situation, criterion):
    assert giveaway(situation, criterion) is None


@pytest.mark.parametrize(
    "forms",
    ["delay delays delayed", "focus focuses focusing", "cut cuts cutting", "apply applies applied", "press presses"],
)
def test_a_verbs_ending_hides_nothing(forms):
    assert all(giveaway(f"{one} it", f"{other} it") for one in forms.split() for other in forms.split())


def test_check_keeps_what_passes_and_says_why_the_rest_fail(cli, tmp_path):
    sizes = [case(f"n{size}", checklist=[f"Takes step {step}" for step in range(size)]) for size in (4, 5, 10, 11)]
    others = [case("leak", situation="We should delay both hires."), case("typo", domain="finanse")]
    path = write_jsonl(tmp_path / "cases.jsonl", [*sizes, *others, case("twice", checklist=CHECKLIST * 2)])
    finished = cli("cases", "check", path, "--out", tmp_path / "kept.json", "--json")
    rejected = json.loads(finished.out)["rejected"]
    assert finished.code == 1
    assert list(rejected) == ["n4", "n11", "leak", "typo", "twice"]
    assert "gives away criterion 2" in rejected["leak"][0]
    assert "Did you mean 'finance'" in rejected["typo"][0]
    assert [kept.id for kept in read_cases(tmp_path / "kept.json")] == ["n5", "n10"]
    assert "already exists" in cli("cases", "check", path, "--out", path).err
    with pytest.raises(Refused, match="gives away"):
        read_cases(path)


def test_every_format_reads_the_same(tmp_path):
    expected = read_cases(write_jsonl(tmp_path / "a.jsonl", [case("7")]))
    (tmp_path / "b.json").write_text(json.dumps({"version": 1.0, "cases": [case(7, domain="Ｆinance. ")]}), "utf-8-sig")
    (tmp_path / "c.toml").write_text("[[cases]]\n" + "\n".join(f"{k} = {json.dumps(v)}" for k, v in case("7").items()))
    start = [7, "FINANCE", case()["situation"]]
    sheets = {
        "d.csv": [["My cases"], [], ["ID", "Domain", "Situation", "Criteria"], [*start, "- " + "\n- ".join(CHECKLIST)]],
        "e.csv": [["id", "domain", "text", *(f"Criterion {n}" for n in range(1, 8))], [*start, *CHECKLIST]],
    }
    for name, rows in sheets.items():
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    book = openpyxl.Workbook()
    for row in sheets["d.csv"]:
        book.active.append(row)
    book.save(tmp_path / "f.xlsx")
    (tmp_path / "array.jsonl").write_text(json.dumps([case(7)], indent=1))
    (tmp_path / "wrapped.jsonl").write_text(json.dumps({"cases": [case(7)]}))
    (tmp_path / "lines.json").write_text(json.dumps(case(7)) + "\n")
    (tmp_path / "pasted.toml").write_text((tmp_path / "c.toml").read_text().replace(" = ", "\xa0=\xa0"), "utf-8")
    for name in ("b.json", "c.toml", "f.xlsx", "array.jsonl", "wrapped.jsonl", "lines.json", "pasted.toml", *sheets):
        assert read_cases(tmp_path / name) == expected, name


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([case(), case("C1")], "line 2: the id 'C1' is already used at .*line 1"),
        ([case(situation=" ")], "line 1: situation is missing"),
        ([case(version=2)], "version is 2"),
        ([case(origin={"run": "runs/a", "day": -1})], "origin.day"),
        ([["c1"]], "must be an object"),
        ([], "holds no cases"),
    ],
)
def test_a_faulty_case_is_named_by_its_place(tmp_path, records, message):
    with pytest.raises(Refused, match=message):
        read_cases(write_jsonl(tmp_path / "cases.jsonl", records))


@pytest.mark.parametrize("suffix", ["json", "jsonl", "toml", "csv"])
def test_an_empty_file_is_said_to_be_empty(tmp_path, suffix):
    (tmp_path / f"cases.{suffix}").write_text("\n")
    with pytest.raises(Refused, match="is empty"):
        read_cases(tmp_path / f"cases.{suffix}")


def test_broken_json_is_named_by_line(tmp_path):
    (tmp_path / "cases.json").write_text('[\n{"id": "ééééééééé"},\n{id: 2}\n]', "utf-8")
    with pytest.raises(Refused, match="line 3"):
        read_cases(tmp_path / "cases.json")


def test_origins_calls_and_effects_survive_writing(tmp_path):
    cases = read_cases(write_jsonl(tmp_path / "c.jsonl", [case(origin={"run": "runs/a", "day": 70})]))
    acted = answer(tool_calls=[{"tool": "set_prices", "args": {"A": 12}}], effect={"mean": 5, "low": -1, "high": 9})
    write_records(tmp_path / "c2.jsonl", cases)
    write_records(tmp_path / "a2.jsonl", read_answers([write_jsonl(tmp_path / "a.jsonl", [acted])]))
    (read,) = read_answers([tmp_path / "a2.jsonl"], cases)
    assert read_cases(tmp_path / "c2.jsonl")[0].origin == Origin("runs/a", 70)
    assert (read.tool_calls, read.effect) == ((ToolCall("set_prices", {"A": 12}),), Effect(5, -1, 9))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([answer(), answer(author="Zelda")], "line 2: 'zelda' already answers 'c1'"),
        ([answer(effect={"mean": 5, "low": 6, "high": 7})], "low <= mean <= high"),
        ([answer(case="c11")], "Did you mean 'c1'"),
        ([answer(text="x" * 30_001)], "the most is 30000"),
    ],
)
def test_a_faulty_answer_is_refused(tmp_path, records, message):
    cases = read_cases(write_jsonl(tmp_path / "cases.jsonl", [case()]))
    with pytest.raises(Refused, match=message):
        read_answers([write_jsonl(tmp_path / "answers.jsonl", records)], cases)


def test_the_gate_keeps_only_cases_under_sixty_percent(cli, tmp_path):
    cases = write_jsonl(tmp_path / "cases.jsonl", [case("at"), case("under"), case("mean")])
    rows = ["at,s,r,1,1,1,1,1,2,2,1,1", "under,s,r,5,5,5,5,5,2,1,2,1", "mean,s,r,3,3,3,3,3,2,1,2,1"]
    ratings = write_ratings(tmp_path / "r.csv", *rows, "mean,s,q,3,3,3,3,3,3,1,1,1")
    gated = cli("cases", "gate", cases, ratings, "--solver", "s", "--out", tmp_path / "hard.jsonl", "--json").json
    assert [one["checklist"] for one in gated["cases"]] == [0.6, 0.5, 0.6]
    assert [kept.id for kept in read_cases(tmp_path / "hard.jsonl")] == ["under"]
    assert "no rating on mean" in cli("cases", "gate", cases, write_ratings(ratings, *rows[:2]), "--solver", "s").err


def test_the_gate_does_not_pool_people_with_a_judge(cli):
    files = (EXAMPLES / f"made-up-{name}" for name in ("cases.toml", "ratings.csv", "judge.csv"))
    assert "never pooled" in cli("cases", "gate", *files, "--solver", "sample-daring").err
