import json
import sys
from pathlib import Path

import pandas
import pyarrow.parquet
import pytest
from release.pinned import unpack

from ceosim.api import Cancelled, Refused, Simulation, Situation, TextEnvironment, export_dataset, run, sweep
from ceosim.domain.notes.journal import NextWeek
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.replays.training import datasets

CALLS = [
    ("query", {"sql": "SELECT day, amount FROM ledger ORDER BY id DESC LIMIT 3"}),
    ("query", {"sql": "SELECT budget FROM customers"}),
    ("set_prices", {"A": 31.5}),
    ("query", {"sql": "SELECT price_A FROM config_history ORDER BY day DESC LIMIT 1"}),
    ("set_capacity_tier", {"tier": 99}),
    ("list_negotiations", {}),
    ("get_social_posts", {"limit": 3}),
    ("query", {"sql": "SELECT * FROM customers"}),
    ("set_targeted_ad_spend", {"targeted_spend": {"linkedin": {"S1": 50}}}),
    ("write_memory", {"content": 'Dearer, "naïvely".\n'}),
]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chats(folder):
    with Path(folder, "chat.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def rows(folder):
    return pyarrow.parquet.read_table(f"{folder}/trajectories.parquet").to_pylist()


@pytest.mark.parametrize(("harness", "ending"), [("tools", NextWeek.example), ("brief", {"rationale": "Hold course."})])
def test_an_episodes_chat_is_the_conversation_that_its_model_had(harness, ending):
    environment = TextEnvironment(harness=harness, weeks=2, reward="cash")
    opening = environment.reset(Situation("open_deals", 1))
    messages, weeks, rewards, first_day = opening.messages, [], [], environment.day
    for _ in range(2):
        rewards.append(0)
        for number, (name, arguments) in enumerate([*CALLS[: 9 if weeks else 10], ("next_week", ending)], start=1):
            text = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
            call = {"id": f"call{number:05}", "type": "function", "function": {"name": name, "arguments": text}}
            step = environment.step([call])
            messages += [{"role": "assistant", "content": "", "tool_calls": [call]}, *step.messages]
            rewards[-1] += step.reward
        weeks.append(messages[:-1])
        messages = step.restart
    environment.save("run")
    export_dataset("run", "data", harness=harness)

    assert [chat["messages"] for chat in chats("data")] == weeks
    assert [chat["tools"] for chat in chats("data")] == [opening.tools] * 2
    first, second = rows("data")
    assert [first["reward"], second["reward"]] == pytest.approx(rewards)
    assert [first["return"], second["return"]] == pytest.approx([sum(rewards), rewards[1]])
    assert (first["day"], first["days"], first["memo"]) == (first_day, 7, "Hold course.")
    assert first["situation"] == "Situation(kind='open_deals', seed=1, held_out=False)"
    assert (first["observation"], second["memory"]) == (weeks[0][1]["content"], CALLS[-1][1]["content"])
    assert [each["place"] for each in first["queries"]] == [0, 1, 3, 5, 6, 7]
    assert [bool(each["refusal"]) for each in first["actions"]] == [False, True, False, False, False]
    assert json.loads(first["actions"][2]["arguments"]) == CALLS[8][1]
    shared = first.keys() & chats("data")[0].keys()
    assert {name: chats("data")[0][name] for name in shared} == {name: first[name] for name in shared}
    with Simulation.open("run", read_only=True) as saved:
        assert saved.events(0, kind="RunStarted")[0]["fields"]["seed"] not in str([chats("data"), rows("data")])


def test_a_run_of_the_first_release_is_exported_with_each_days_dashboard(tmp_path, cli):
    folder = unpack("changed-and-shocked", tmp_path)
    files = cli("export", folder, "trajectories", "daily", "chat", "--out", "data", "--json").json["files"]
    assert sorted(files) == ["data/chat.jsonl", "data/daily.csv", "data/trajectories.parquet"]
    frame = pandas.read_parquet("data/trajectories.parquet")
    with Simulation.open(folder, read_only=True) as game:
        assert frame["days"].sum() == game.day
        assert frame["return"][0] == pytest.approx(frame["reward"].sum())
        assert frame["return"][0] == pytest.approx((game.cash - frame["cash"][0]) / 1e6)
        assert sum(map(len, frame["memo"])) > 0
        day = int(frame["day"].iloc[-2])
        assert frame["observation"].iloc[-2] == dashboard_text(game.branch(day).dashboard)
        game.export("early", "trajectories", day=day)
    assert [row["day"] for row in rows("early")] == list(frame["day"][:-2])


def test_a_bankruptcy_loses_all_the_cash_and_no_more():
    game = Simulation.create(days=28)
    game.step(3)
    game.marketing.set_daily_spend(development=400_000)
    game.step(14)
    game.analytics.get_settings()
    game.export("data", "trajectories")
    first, last = rows("data")
    assert (first["outcome"], last["outcome"], last["days"]) == ("", "bankrupt", 3)
    assert (first["return"], last["reward"]) == (-1, pytest.approx(-last["cash"] / 1e6))
    assert [(each["tool"], each["arguments"]) for each in first["actions"]] == [("next_day", '{"days":3}')]


def test_an_abandoned_episode_loses_all_its_cash_as_its_rewards_did_until_it_is_played_on():
    environment = TextEnvironment(days=28, turns_per_week=2)
    environment.reset(seed=1)
    total = sum(environment.step(reply).reward for reply in ({"name": "next_week"}, {"name": "get_settings"}, "Hm."))
    environment.save("run")
    with Simulation.open("run") as game:
        game.export("data", "trajectories")
        first, last = rows("data")
        assert (first["return"], first["reward"] + last["reward"], total) == pytest.approx((-1, -1, -1))
        assert (first["outcome"], last["outcome"]) == ("", "abandoned")
        game.step(1)
        game.export("later", "trajectories")
        assert rows("later")[0]["return"] == pytest.approx(game.cash / 1e6 - 1)


def test_a_rows_player_is_whoever_played_it():
    environment = TextEnvironment()
    with Simulation.create("named", days=14) as named, Simulation.create_scored(player="Ada", days=14) as scored:
        named.play("idle", until=7)
        scored.step(1)
        environment.reset(scored)
        environment.step({"name": "next_week"})
        environment.save("taken-over")
        export_dataset([named, scored, "taken-over"], "data", "trajectories")
    assert [row["player"] for row in rows("data")] == ["idle", "Ada", ""]


def test_a_sweeps_kept_runs_are_one_dataset_with_their_agents_queries(cli, monkeypatch):
    def counting(player):
        player.query("SELECT COUNT(*) AS n FROM service_day")

    monkeypatch.setattr(datasets, "_CHARACTERS_IN_A_ROW_GROUP", 4_000)
    games = sweep({"idle": "idle", "counting": counting}, seeds=2, days=14, keep="runs", out="s.csv", workers=1)
    export_dataset(games, "from-rows")
    assert cli("export", "s.csv", "--json").json["files"] == ["s-export/chat.jsonl", "s-export/trajectories.parquet"]
    assert sorted(map(str, rows("s-export"))) == sorted(map(str, rows("from-rows")))
    assert [row["player"] for row in chats("from-rows")] == ["idle"] * 4 + ["counting"] * 4
    answers = [json.loads(each["answer"])["rows"] for row in rows("from-rows") for each in row["queries"]]
    assert answers == [[{"n": 0}], [{"n": 7}]] * 2
    assert pyarrow.parquet.ParquetFile("from-rows/trajectories.parquet").num_row_groups > 1
    cli("export", "s-games", "chat", "--out", "from-folder")
    assert len(chats("from-folder")) == 8


def test_what_cannot_be_exported_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    def cancel(done, total):
        raise Cancelled

    game = run("idle", days=7)
    for games, parts, options, cause in [
        ([], (), {}, "no game to export"),
        (7, (), {}, "not 7"),
        ("absent", (), {}, "there is no run, folder or results file at absent"),
        ([{"agent": "idle"}], (), {}, "kept no runs"),
        (game, ("daily",), {}, "unknown part of a dataset 'daily'"),
        (game, (), {"harness": "shell"}, "unknown harness 'shell'"),
    ]:
        with pytest.raises(Refused, match=cause):
            export_dataset(games, "data", *parts, **options)
    with pytest.raises(Cancelled):
        export_dataset([game, game], "data", on_progress=cancel)
    with monkeypatch.context() as without_the_extra:
        without_the_extra.setitem(sys.modules, "pyarrow", None)
        with pytest.raises(Refused, match="needs the extra `frames`"):
            game.export("data", "daily", "trajectories")
        assert not any(tmp_path.iterdir())
        game.export("data", "chat")
    with pytest.raises(Refused, match=r"chat\.jsonl already exists"):
        export_dataset(game, "data")


def test_a_game_in_which_nothing_was_done_gives_files_without_rows():
    export_dataset(Simulation.create(), "data")
    assert (chats("data"), rows("data")) == ([], [])
