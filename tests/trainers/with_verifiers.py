"""The verifiers taskset, loaded by its name and rolled out by the library against a scripted model."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import verifiers.v1 as vf
from scripted_turns import END_WEEK, QUERY, played_directly, set_price
from stub_provider import stub_provider

from ceosim.api import Refused, Situation

PAGE = (Path(__file__).parents[2] / "docs/trainers.md").read_text()


@pytest.fixture
def model():
    with stub_provider() as provider:
        yield provider


def reply(*calls):
    return [(call["name"], json.dumps(call["arguments"])) for call in calls]


def load(agent=None, **taskset):
    config = {"taskset": {"id": "ceosim-taskset", **taskset}, "agent": agent or {}}
    return vf.load_environment(vf.resolve_env_config(config))


def roll_out(environment, model, rollouts=1):
    client = vf.EvalClientConfig(base_url=model.url, api_key_var="STUB_API_KEY")
    context = vf.ModelContext(client=client, model="scripted", sampling=vf.SamplingConfig(temperature=0.5))

    async def play():
        async with environment.serving():
            task = next(iter(environment.taskset))
            return await asyncio.gather(*(environment.run_episode(task, context) for _ in range(rollouts)))

    episodes = asyncio.run(play())
    assert all(episode.ok for episode in episodes), [(each.errors, each.traces[0].errors) for each in episodes]
    return [episode.traces[0] for episode in episodes]


def test_the_training_and_held_out_sets_are_apart():
    training, held_out = (list(load(size=30, held_out=flag).taskset) for flag in (False, True))
    assert [Situation(**task.data.situation) for task in training] == [Situation(seed=seed) for seed in range(30)]
    assert [Situation(**task.data.situation) for task in held_out] == [Situation(None, n, True) for n in range(30)]
    assert len({task.key for task in training + held_out}) == 60
    assert {task.data.situation["kind"] for task in load(size=5, kind="overload").taskset} == {"overload"}


@pytest.mark.parametrize("taskset", [{"kind": "calm"}, {"size": 0}, {"game": {"rules": "softened"}}])
def test_a_bad_option_is_refused_before_any_rollout(taskset):
    with pytest.raises(Refused):
        list(load(**taskset).taskset)


def test_a_rollout_is_sent_the_games_messages_and_gets_its_reward(model):
    turns = [[QUERY, set_price(9)], [END_WEEK], [END_WEEK]]
    model.replies = [reply(*turn) for turn in turns]
    (trace,) = roll_out(load(game={"weeks": 2, "reward": "advantage"}), model)

    opening, steps, total = played_directly(Situation(), turns, weeks=2, reward="advantage")
    first, second, third = model.requests
    assert (first["messages"], first["tools"], first["temperature"]) == (opening.messages, opening.tools, 0.5)
    assert [each["content"] for each in second["messages"][3:]] == [each["content"] for each in steps[0].messages]
    assert [each["tool_call_id"] for each in second["messages"][3:]] == ["call-1-0", "call-1-1"]
    assert third["messages"] == steps[1].restart
    assert trace.reward == total != 0
    assert (trace.info["ending"], trace.num_turns, len(trace.branches)) == ("cut_off", 3, 2)


def test_the_rollouts_of_a_group_share_their_luck(model):
    model.replies = [reply(END_WEEK)] * 8
    traces = roll_out(load(game={"weeks": 1}, held_out=True), model, rollouts=8)
    *_, total = played_directly(Situation(held_out=True), [END_WEEK], weeks=1)
    assert [trace.reward for trace in traces] == [total] * 8


def test_malformed_replies_are_answered(model):
    model.replies = ["Let me think.", [("set_prices", "{")], [("nothing", "{}")], reply(END_WEEK)]
    (trace,) = roll_out(load(game={"weeks": 1}), model)
    assert [model.said(turn)[:6] for turn in (1, 2, 3)] == ["That c", "Error:", "Error:"]
    assert (trace.info["ending"], len(trace.branches)) == ("cut_off", 1)


def test_a_rollout_that_a_limit_stops_is_abandoned(model):
    model.replies = [reply(QUERY)] * 3
    (trace,) = roll_out(load({"max_turns": 2}), model)
    assert (trace.stop_condition, trace.info["ending"]) == ("max_turns", "abandoned")
    assert trace.reward == pytest.approx(-trace.metrics["cash"] / 1e6) and trace.reward < 0


def test_a_system_prompt_goes_before_the_games_in_every_week(model, tmp_path):
    (tmp_path / "prompt.txt").write_text("Be thrifty.")
    model.replies = [reply(END_WEEK)] * 2
    roll_out(load(game={"weeks": 2}, system_prompt=tmp_path / "prompt.txt"), model)
    assert all(model.said(turn, 0).startswith("Be thrifty.\n\nYou are the CEO") for turn in (0, 1))


def test_the_pages_command_runs(model, tmp_path):
    (block,) = [block for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL) if "vf-eval" in block]
    line = block[block.index("vf-eval") :].replace("\\\n", "").replace("http://127.0.0.1:8000/v1", model.url)
    program, *arguments = shlex.split(line)
    assert "--no-push" in arguments
    model.replies = [reply(END_WEEK)] * 100
    command = [Path(sys.executable).with_name(program), *arguments]
    finished = subprocess.run(command, cwd=tmp_path, env=os.environ | {"MODEL_KEY": "none"}, capture_output=True)
    assert finished.returncode == 0, finished.stderr

    (file,) = tmp_path.glob("outputs/*/traces.jsonl")
    traces = [json.loads(line)["traces"][0] for line in file.read_text().splitlines()]
    rewards = {(trace["task"]["data"]["name"], trace["rewards"]["game"]["score"]) for trace in traces}
    assert (len(traces), len(rewards)) == (20, 5)
    assert all(name.startswith("held-out-") and reward for name, reward in rewards)
