import csv
import json
import re
import shlex
from pathlib import Path

import pytest
from case_samples import answer, case, read_csv, write_jsonl

from ceosim.api import Refused, Simulation
from ceosim.replays.evaluation.cases.actions import split_reply
from ceosim.replays.evaluation.cases.answer import ToolCall
from ceosim.replays.evaluation.cases.cutting.checklist import checklist, criterion
from ceosim.replays.evaluation.cases.cutting.levers import Lever, Move, levers
from ceosim.replays.evaluation.cases.cutting.situation import situation
from ceosim.replays.evaluation.cases.cutting.view import look
from ceosim.replays.evaluation.cases.giveaway import giveaway
from ceosim.replays.input.calls import Call
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.result import Effect

DOMAINS = ("finance", "marketing", "business", "product")
DOUBLE_ADS = "set_targeted_ad_spend({'content_marketing': {'S1': 1500}})"
PRICE = Lever(
    [
        Move("cut", "the price to about $9", (Call("set_prices", {"A": 9}),)),
        Move("raise", "the price to about $15", (Call("set_prices", {"A": 15}),)),
    ],
    "Keeps the price near $12",
)


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def around(mean, reach=10):
    return Effect(mean, mean - reach, mean + reach)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """On day 10 the player writes two memos, restates one setting, changes another and is refused a third."""
    folder = tmp_path_factory.mktemp("cutting") / "game"
    with Simulation.create(folder, days=30) as sim:
        sim.pricing.set_prices(A=12, B=25, C=55)
        sim.pricing.set_usage_quotas(A=200, B=500, C=900)
        sim.analytics.set_targeted_dev_spend({"S1": 6000})
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 750}})
        sim.step(10)
        sim.analytics.log_rationale("Leads are cheap.")
        sim.pricing.set_prices(A=12)
        sim.marketing.set_daily_spend(operations=77)
        with pytest.raises(Refused):
            sim.research.start_research_project(20)
        sim.call("next_day", days=2, rationale="So hold on.")
        sim.analytics.log_rationale("A later thought.")
        sim.pricing.set_prices(A=99)
        sim.step(18)
    return folder


@pytest.fixture
def standing(game, tmp_path):
    def write(**origin):
        return write_jsonl(tmp_path / "c.jsonl", [case(origin={"run": str(game), "day": 10, "until": 15} | origin)])

    return write


def fill_in(sheet, returned):
    """Made-up marks that favour the answer which advertises more."""
    rows, text, good = read_csv(sheet), "", {}
    for row in rows:
        text = text if row["code"] else row["text"]
        if row["code"]:
            good.setdefault(row["code"], "Leads convert" in text)
            marks = (1, 2) if row["question"] == "rank" else ("met", "unmet") if "met" in row["allowed"] else (5, 2)
            row["rating"] = marks[not good[row["code"]]]
    returned.parent.mkdir(exist_ok=True)
    with returned.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])


def test_the_documented_path_leads_from_a_baseline_run_to_ratings_held_against_cash(cli, tmp_path, monkeypatch):
    sent = []

    def ask_all(name, requests, **_):
        for request in requests:
            sent.append(request.prompt)
            request.accept(f"Leads convert well, so buy more.\n\n```actions\n{DOUBLE_ADS}\n```")
        return {}

    monkeypatch.setattr("ceosim.api.cases.models.ask_all", ask_all)
    manual = (Path(__file__).parents[4] / "docs" / "cases.md").read_text(encoding="utf-8")
    cutting, answering, after = (block.splitlines() for block in re.findall(r"```sh\n(.*?)```", manual, re.S)[:3])
    monkeypatch.chdir(tmp_path)
    for command in cutting + answering:
        assert cli(*shlex.split(command)[1:]).code == 0, command
    for name in ("ann.csv", "bo.csv"):
        fill_in(Path("review/forms", name), Path("returned", name))
    results = [cli(*shlex.split(command)[1:], "--json").json for command in after][-1]

    assert results["solve_rate"] == {"SOLVER": 1, "runmemo": 0}
    fit = next(fit for fit in results["ratings_against_cash"] if fit["measure"] == "rubric")
    assert (fit["clear_pairs"], fit["ordered_rightly"]["value"]) == (2, 1)
    assert cli("cases", "check", "cases.jsonl", "--json").json["notes"] == []
    finance, product = lines("cases.jsonl")
    assert [prompt.user for prompt in sent] == [finance["situation"], product["situation"]]
    assert all("set_prices(A, B, C)" in prompt.system and "python_exec" not in prompt.system for prompt in sent)
    assert all(one["low"] > 0 or one["high"] < 0 for one in finance["evidence"] + product["evidence"])
    evidence = finance["evidence"][finance["checklist"].index("Raises advertising to about $1,500 a day")]
    played = next(one for one in lines("answers.jsonl") if one["author"] == "SOLVER")
    assert played["effect"] == {key: evidence[key] for key in ("mean", "low", "high")}
    assert str(played["effect"]["mean"]) not in Path("review/forms/ann.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("day", [0, 10])
def test_a_situation_holds_the_days_start_and_gives_away_no_possible_criterion(game, day):
    with Run.open(game, writable=False) as run, run.branch(day) as start:
        view = look(Player(start))
    for domain in DOMAINS:
        text = situation(view, domain, 30)
        assert 100 <= len(text.split()) <= 260
        assert ("cost $12, $25 and $55" if day else "yet to be priced") in text
        assert "$77 " not in text and "$99" not in text
        for lever in levers(view, domain):
            wordings = [lever.kept, *(words for move in lever.moves for words in (move.asked_for, move.warned_of))]
            assert not any(giveaway(text, words) for words in wordings if words)


@pytest.mark.parametrize(
    ("lower", "higher", "text"),
    [
        (around(500), around(900), "Raises the price to about $15"),
        (around(500), around(900, 900), "Cuts the price to about $9"),
        (around(-900), around(100), "Raises the price to about $15"),
        (around(-900), around(-500), "Keeps the price near $12"),
        (around(-900), around(-500, 500), "Does not cut the price as far as $9"),
        (around(99), around(900, 901), None),
    ],
)
def test_a_criterion_needs_an_effect_that_is_clear_of_zero_and_not_trifling(lower, higher, text):
    found = criterion(PRICE, [lower, higher], least_dollars=100)
    assert (found and found.text) == text


@pytest.mark.parametrize(("gains", "losses", "kept"), [(1, 7, (1, 4)), (4, 6, (4, 4)), (8, 4, (8, 2)), (2, 1, (2, 1))])
def test_warnings_outnumber_actions_only_to_reach_five(gains, losses, kept):
    means = [-1000 * size for size in range(1, losses + 1)] + [100 * size for size in range(1, gains + 1)]
    chosen = [one.evidence.mean for one in checklist(criterion(PRICE, [around(mean), around(0)], 0) for mean in means)]
    assert chosen == [100 * (gains - n) for n in range(kept[0])] + [-1000 * (losses - n) for n in range(kept[1])]


def test_where_too_little_is_clear_nothing_is_cut_and_the_cause_is_given(cli, game, tmp_path):
    out = tmp_path / "c.jsonl"
    finished = cli("cases", "cut", game, "--day", 0, 29, "--domain", "Finance", "--futures", 2, "--out", out)
    assert (finished.code, out.exists()) == (1, False)
    assert "game-day0-finance was not cut: no move clearly gains" in finished.err
    assert re.search(r"game-day29-finance was not cut: \d of 8 levers had a clear effect", finished.err)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--day 30", "29"), ("--day 5 --domain finanse", "finance"), ("--day 5 --futures 1", "futures")],
)
def test_a_cut_that_cannot_be_made_is_refused(cli, game, tmp_path, options, cause):
    finished = cli("cases", "cut", game, *options.split(), "--out", tmp_path / "c.jsonl")
    assert (finished.code, finished.err.count("\n"), cause in finished.err) == (1, 1, True)


def test_a_runs_own_answer_is_that_days_memos_and_the_calls_that_changed_something(cli, standing, tmp_path):
    assert cli("cases", "memos", standing(), "--out", tmp_path / "a.jsonl").code == 0
    (own,) = lines(tmp_path / "a.jsonl")
    assert own["text"] == "Leads are cheap.\n\nSo hold on."
    assert own["tool_calls"] == [{"tool": "set_daily_spend", "args": {"operations": 77}}]
    assert "already exists" in cli("cases", "memos", standing(), "--out", tmp_path / "a.jsonl").err
    assert "changed nothing" in cli("cases", "memos", standing(day=11), "--out", tmp_path / "b.jsonl").err
    assert "not the game" in cli("cases", "memos", standing(digest="0"), "--out", tmp_path / "b.jsonl").err


def test_an_answers_effect_is_that_of_a_what_if_with_nobody_playing_on(cli, game, standing, tmp_path):
    def calling(author, tool, **args):
        return answer(author=author, tool_calls=[{"tool": "get_settings"}, {"tool": tool, "args": args}])

    given = [
        calling("thrift", "set_daily_spend", operations=100),
        calling("pricey", "set_prices", A=20),
        calling("dreamer", "start_research_project", tier=20),
        answer(author="talker"),
    ]
    play = ("cases", "play", standing(), tmp_path / "a.jsonl", "--futures", 3, "--out")
    write_jsonl(tmp_path / "a.jsonl", given)
    told = cli(*play, tmp_path / "played.jsonl", "--json").json
    thrift, pricey, dreamer, talker = (one.get("effect") for one in lines(tmp_path / "played.jsonl"))
    options = "--day 10 --until 15 --agent idle --futures 3 --do set_prices(A=20) --json"
    assert pricey == cli("whatif", game, *options.split()).json["effect"] and pricey["mean"]
    assert thrift["mean"] == pytest.approx(-5 * 100, abs=50)
    assert dreamer == talker == {"mean": 0, "low": 0, "high": 0}
    assert "'dreamer'" in told["notes"][0]
    assert told["notes"][1:] == ["An effect of $0, as they make no tool call: talker on c1."]

    write_jsonl(tmp_path / "a.jsonl", [calling("typo", "set_price", A=1), calling("coder", "python_exec", code="1")])
    refused = cli(*play, tmp_path / "refused.jsonl").err
    assert all(words in refused for words in ("'typo'", "set_prices", "'coder'", "never run"))


@pytest.mark.parametrize(
    "block",
    [
        "```actions\nset_prices(A=15)\n```",
        "```Actions\r\nset_prices(15)\r\n```",
        "```python\n# dearer\nnm.pricing.set_prices(\n    A=15,\n)\nget_settings()\nnext_day()\n```",
        "  ```\n  set_prices(A=15)",
    ],
)
def test_a_models_calls_are_taken_out_of_its_prose(block):
    prose = "Charge more.\n```text\n12 -> 15\n```"
    assert split_reply(f"{prose}\n\n{block}") == (prose, (ToolCall("set_prices", {"A": 15}),))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("set_prices(A=open('ran', 'w'))", "not a plain value"),
        ("set_prices(A=", "cannot read"),
        ("set_prices(D=1)", "'D'"),
        ("set_price(A=1)", "set_prices"),
        ("python_exec(code='1')", "never run"),
    ],
)
def test_a_faulty_call_is_refused_and_never_evaluated(code, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refused, match=cause):
        split_reply(f"Act.\n```actions\n{code}\n```")
    assert not list(tmp_path.iterdir())
