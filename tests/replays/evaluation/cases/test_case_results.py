import math
import re
import sys

import pytest
from case_samples import EXAMPLES, HEADER, answer, assert_legible_in_the_dark, case, write_jsonl, write_ratings

from ceosim.replays.evaluation.cases.alpha import krippendorff_alpha
from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.overlap import overlap

MARKED = HEADER + ",provenance"


@pytest.fixture
def results(cli, tmp_path):
    def of(*rows, header=HEADER, options=("--json",)):
        return cli("cases", "results", write_ratings(tmp_path / "r.csv", *rows, header=header), *options)

    return of


@pytest.mark.parametrize(("level", "published"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)])
def test_alpha_on_krippendorffs_worked_example(level, published):
    """Four observers and twelve units with gaps, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(value) for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert krippendorff_alpha(units, level) == pytest.approx(published, abs=0.0005)


def test_alpha_is_undefined_without_pairs_or_variation():
    assert krippendorff_alpha([[1], [2]], "interval") is None
    assert krippendorff_alpha([[3, 3], [3, 3]], "ordinal") is None


def test_both_thresholds_are_inclusive_and_both_are_needed(results):
    marks = {
        "on both": "1,5,2,4,3,3,0,2",
        "by halves": "3,3,3,3,3,2,2,1",
        "rubric under": "3,3,3,3,2,5,0,0",
        "checklist under": "5,5,5,5,5,5,1,4",
        "all partly": "5,5,5,5,5,0,5,0",
    }
    rates = results(*(f"{name},{name},r,{row},1" for name, row in marks.items())).json["solve_rate"]
    assert rates == {"on both": 1, "by halves": 1, "rubric under": 0, "checklist under": 0, "all partly": 0}


def test_pooling_averages_before_the_thresholds(results):
    rows = "c,a,r,3,3,3,3,2,2,1,2,1", "c,a,q,3,3,3,3,4,3,1,1,1"  # 2.8 and 50%, then 3.2 and 70%
    assert results(*rows).json["solve_rate"] == {"a": 0.5}
    assert results(*rows, options=("--pooled", "--json")).json["solve_rate"] == {"a": 1}


def test_intervals_domains_first_places_and_paired_tests(results):
    rows = [
        f"c{number},{author},{reviewer},{marks},{'finance' if number < 4 else 'product'}"
        for number in range(10)
        for reviewer in "rq"
        for author, marks in (("a", "4,4,4,4,4,5,0,0,1"), ("b", f"3,3,3,3,{3 if number < 4 else 2},3,0,2,2"))
    ]
    people = results(*rows, header=HEADER + ",case_domain").json["people"]
    first, second = people["authors"]
    assert first["solve_rate_per_rating"]["low"] == pytest.approx(10 / (10 + 1.96**2), abs=1e-4)  # ten cases, not 20
    assert {name: rate["value"] for name, rate in second["solve_rate_by_domain"].items()} == {
        "finance": 1,
        "product": 0,
    }
    assert (first["first_place"]["value"], second["first_place"]["value"]) == (1, 0)
    assert second["means"]["actionability"]["value"] == pytest.approx(2.4)
    solved = people["paired_tests"][0]
    assert (solved["ahead"], solved["cases"], solved["p_value"]) == ("a", 10, pytest.approx(2 / 2**6))
    assert {one["alpha"] for one in people["agreement"]} == {1}


def test_a_judge_that_stretches_the_scale_is_seen_to_and_is_kept_apart(results):
    rows = [f"c{score},a,r,{f'{score},' * 5}5,0,0,1,person" for score in (2, 3, 4)]
    judged = [f"c{score},a,j,{f'{2 * score - 3},' * 5}0,0,5,1,Model-labelled" for score in (2, 3, 4)]
    found = results(*rows, *judged, header=MARKED).json
    fit = found["judges_against_people"][0]
    assert (fit["pearson"]["value"], fit["slope"], fit["spread"], fit["offset"]) == pytest.approx((1, 2, 2, 0))
    assert found["people"] == results(*rows, header=MARKED).json["people"]
    assert found["solve_rate"] == {"a": 2 / 3}
    assert found["judges"][0]["name"] == "j (model-labelled)"
    assert results(*judged, header=MARKED).json["solve_rate"] == {}


def test_ratings_are_held_against_cash_within_each_case(results, tmp_path):
    effects = {"a": (100, 90, 110), "b": (50, 0, 95), "c": (-20, -30, -10)}
    answers = [
        answer("c1", name, effect=dict(zip(("mean", "low", "high"), e, strict=True))) for name, e in effects.items()
    ]
    rows = "c1,a,r,5,1,3,3,3,3,0,2,2", "c1,b,r,4,2,3,3,3,3,0,2,1", "c1,c,r,3,3,3,3,3,3,0,2,3"
    found = results(*rows, options=("--answers", write_jsonl(tmp_path / "a.jsonl", answers), "--json")).json
    fits = {fit["measure"]: fit for fit in found["ratings_against_cash"]}
    shares = [fits[measure]["ordered_rightly"]["value"] for measure in ("domain", "localization", "reasoning", "rank")]
    assert shares == [1, 0, 0.5, 2 / 3]
    assert (fits["rank"]["clear_pairs"], fits["rank"]["clear_ordered_rightly"]["value"]) == (2, 1)


def played(author, dollars, case="c1"):
    calls = [{"tool": "set_prices", "args": {"A": 12}}]
    return answer(case, author, tool_calls=calls, effect={"mean": dollars, "low": dollars - 5, "high": dollars + 5})


def test_each_answers_and_authors_effect_stands_beside_its_ratings_to_the_dollar(results, tmp_path):
    given = [played("a", 1_001_000), played("b", 1_004_400), played("a", -3000, "c2")]
    rows = "c1,a,r,4,4,4,4,4,5,0,0,1", "c1,b,r,2,2,2,2,2,1,0,4,2", "c2,a,r,2,2,2,2,2,0,0,5,1"
    options = "--answers", write_jsonl(tmp_path / "a.jsonl", given)
    found = results(*rows, options=(*options, "--json")).json
    assert [(one["author"], one["answers"], one["effect"]["value"]) for one in found["effects_by_author"]] == [
        ("b", 1, 1_004_400),
        ("a", 2, 499_000),
    ]
    assert found["effects_by_author"][1]["ratings"] == {
        "people": {"rubric": 3, "checklist": 0.5, "solved": 0.5, "rank": 1}
    }
    printed = " ".join(results(*rows, options=(*options, "--html", tmp_path / "r.html")).out.split())
    assert "c1: a +$1,001,000 4.00 100% 100% 1.00 +$1,000,995 to +$1,001,005" in printed
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert all(figure in page for figure in ("+$1,001,000", "+$1,004,400", "-$3,000", "+$499,000"))


def test_an_answer_without_calls_counts_as_no_effect_and_whatever_is_left_out_is_named(results, tmp_path):
    unplayed = answer(author="late", tool_calls=[{"tool": "set_prices"}])
    given = [played("a", 100), played("b", -100), answer(author="idle"), unplayed, answer("c2", "a")]
    rows = [f"c1,{name},r,{f'{score},' * 5}5,0,0,1" for name, score in (("a", 4), ("b", 3), ("idle", 5), ("late", 1))]
    options = "--answers", write_jsonl(tmp_path / "a.jsonl", given), "--json"
    found = results(*rows, "c2,a,r,3,3,3,3,3,5,0,0,1", options=options).json
    fit = found["ratings_against_cash"][0]
    assert (fit["answers"], fit["pairs"], fit["spearman"]["value"]) == (3, 3, pytest.approx(0.5))
    assert found["notes"][-3:] == [
        "Counted as an effect of $0, as they make no tool call: idle on c1.",
        "Left out of the figures on cash, as `ceosim cases play` has not played their tool calls: late on c1.",
        "Left out of the figures on cash, as they have no effect on record: a on c2.",
    ]


def test_overlap_on_texts_worked_by_hand():
    texts = {"start": "cut the ad budget", "swapped": "Наймите людей. Cut costs.", "other": "nothing alike"}
    references = {"start": "cut the ad budget now", "swapped": "Cut costs. Наймите людей.", "other": "cut costs"}
    scores = overlap([Answer(case, "a", text) for case, text in texts.items()], references)
    assert list(scores["rouge_lsum"].values()) == pytest.approx([8 / 9, 1, 0])
    assert scores["bleu"]["start", "a"] == pytest.approx(math.exp(1 - 5 / 4))


def test_without_the_extra_the_other_results_still_come(results, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rouge_score.rouge_scorer", None)
    cases = write_jsonl(tmp_path / "c.jsonl", [case(reference="Spend less.")])
    options = "--cases", cases, "--answers", write_jsonl(tmp_path / "a.jsonl", [answer(), answer(author="yuri")])
    row = "c1,zelda,r,3,3,3,3,3,3,0,2,1"
    assert "pip install '.[review]'" in results(row, options=(*options, "--json")).json["notes"][-1]
    assert results(row, options=(*options, "--reference", "yuri")).code == 1


def test_every_faulty_row_is_named(results):
    good = "c,a,r,3,3,3,3,3,3,0,2,1"
    rows = good, "c,b,r,3,,3,3,3,3,0,2,2", "d,a,r,3,3,6,3,3,3,0,2,1", good, "d,b,r,3,3,3,3,3,3,0,2,3"
    finished = results(*rows, "e,a,,3,3,3,3,2.5,-1,0,2,1", "f,a,r,3,3,3,3,3,0,0,0,1")
    assert (finished.code, finished.out, finished.err.count("\n")) == (1, "", 1)
    for fault in (
        "row 3: localization is missing",
        "row 4: reasoning is '6'",
        "row 5: doubled",
        "row 6: rank is 3",
        "row 7: reviewer is missing, and actionability is '2.5'",
        "met is '-1'",
        "row 8: met, partly and unmet are all 0",
    ):
        assert fault in finished.err


def test_too_many_authors_are_refused(results):
    assert "at most 100" in results(*(f"c,a{number},r,3,3,3,3,3,3,0,2,1" for number in range(101))).err


def test_oddities_are_named_by_row_and_a_tie_splits_first_place(results):
    found = results("c,a,r,3,3,3,3,3,3,0,2,1", "c,b,r,3,3,3,3,3,3,0,2,1", "c,a,q,3,3,3,3,3,3,0,1,1").json
    assert found["notes"][0] == "Answers that lack a second reviewer: b on c."
    assert [remark.rpartition(", ")[2] for remark in found["notes"][1:]] == ["row 3.", "row 4."]
    assert [one["first_place"]["value"] for one in found["people"]["authors"]] == [0.75, 0.5]


def test_a_sheet_as_a_spreadsheet_saves_it_reads_as_a_clean_one(cli, results, tmp_path):
    clean = results("c,a,r,3,4,3,3,3,3,0,2,1", "c,a,q,2,2,3,3,3,3,0,2,1").json
    lines = ["Ratings;;", "", HEADER.title().replace(",", ";"), "c;a;r;3,0;4,00;3,00E+00;3;3;3;0;2;1;", ";;;;"]
    (tmp_path / "saved.csv").write_text("\r\n".join([*lines, "C; A ;q;2;2;3;3;3;3;0;2;1"]), "utf-8-sig")
    assert cli("cases", "results", tmp_path / "saved.csv", "--json").json == clean


@pytest.mark.parametrize(("cases", "verdict"), [(6, "too few cases"), (7, "yes")])
def test_three_authors_need_seven_cases_to_be_told_apart_and_are_told_so(results, cases, verdict):
    rows = [f"c{at},a{score},r,{f'{score},' * 5}3,0,2,1" for at in range(cases) for score in (3, 4, 5)]
    lines = [line.strip() for line in results(*rows, options=()).out.splitlines()]
    assert [line.endswith(verdict) for line in lines if line.startswith("rubric") and " a" in line] == [True] * 3


def test_long_names_stand_whole_in_the_charts_and_only_a_results_page_is_replaced(cli, results, tmp_path):
    names = [f"a-provider/a-very-long-model-{size}-with-a-very-long-ending-to-its-name" for size in ("small", "large")]
    rows = [f"c1,{name},r,3,3,3,3,3,3,0,2,1" for name in names]
    for _ in range(2):
        assert results(*rows, options=("--html", tmp_path / "r.html")).code == 0
    chart = re.search("<svg.*?</svg>", (tmp_path / "r.html").read_text(encoding="utf-8"), re.S)[0]
    assert all(name in "".join(re.findall(">([^<]*)</text>", chart)) for name in names)
    files = write_jsonl(tmp_path / "c.jsonl", [case()]), write_jsonl(tmp_path / "a.jsonl", [answer()])
    cli("cases", "review", *files, "--reviewers", "ann", "bo", "--out", tmp_path / "review")
    form = tmp_path / "review" / "forms" / "ann.html"
    before = form.read_bytes()
    assert "another kind of page" in results(*rows, options=("--html", form)).err
    assert form.read_bytes() == before


def test_names_that_look_the_same_are_one_author(results):
    names = "Li Wu", "Li\xa0Wu", "Li  Wu\u200b"
    found = results(*(f"c{at},{name},r,3,3,3,3,3,3,0,2,1" for at, name in enumerate(names))).json
    assert found["solve_rate"] == {"Li Wu": 1}


def test_attributes_are_found_from_the_columns_or_named(results):
    header, row = (
        "id,case,author,reviewer,Domain,clarity,nerve,comment,met,partly,unmet",
        "1,c,a,r,finance,2,4,ok,3,0,2",
    )
    found = results(row, header=header).json
    assert (found["attributes"], found["solve_rate"]) == (["clarity", "nerve"], {"a": 1})
    assert list(found["people"]["authors"][0]["solve_rate_by_domain"]) == ["finance"]
    assert results(row, header=header, options=("--attributes", "Clarity", "--json")).json["solve_rate"] == {"a": 0}
    assert "seconds" not in results("c,a,r,3,3,3,3,3,3,0,2,1,240", header=HEADER + ",seconds").json["attributes"]


def test_the_samples_give_every_result_and_say_that_they_are_made_up(cli, browse, tmp_path):
    ratings = EXAMPLES / "made-up-ratings.csv", EXAMPLES / "made-up-judge.csv"
    texts = "--cases", EXAMPLES / "made-up-cases.toml", "--answers", EXAMPLES / "made-up-answers.jsonl"
    finished = cli("cases", "results", *ratings, *texts, "--html", tmp_path / "results.html")
    assert (finished.code, finished.err) == (0, "")
    assert finished.out.startswith("These ratings are made up.")
    tab = browse(tmp_path / "results.html", width=390, dark=True)
    assert_legible_in_the_dark(tab)
    assert tab.locator(".warning").inner_text().startswith("These ratings are made up.")
    assert (tab.locator("section").count(), tab.locator("svg").count()) == (8, 6)
