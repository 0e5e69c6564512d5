"""The text environment for verifiers: a taskset of situations, and the harness that plays them.

verifiers imports a taskset only by a top-level name, so this package also installs as `ceosim_taskset`.
"""

from collections.abc import Iterator
from typing import Any

from ceosim.api.training.environment import TextEnvironment
from ceosim.domain.command import Data
from ceosim.domain.validation import whole_number
from ceosim.engine.extras import needs_extra_apart
from ceosim.replays.training.situations import Situation

try:
    import openai
    import verifiers.v1 as vf
except ModuleNotFoundError:
    raise ImportError(needs_extra_apart("the verifiers taskset", "verifiers")) from None

__all__ = ["CeosimEnv", "CeosimHarness", "CeosimTaskset"]


class GameConfig(vf.BaseConfig):
    """The options of `TextEnvironment`. One that is left out has its default there."""

    rules: str | None = None
    scenario: str | None = None
    changes: dict[str, Any] | None = None
    days: int | None = None
    weeks: int | None = 4
    reward: str | None = None
    lookahead_weeks: int | None = None
    harness: str | None = None
    turns_per_week: int | None = None
    answer_bytes: int | None = None
    query_seconds: float | None = None


class CeosimTasksetConfig(vf.TasksetConfig):
    """Which situations there are, and how each is played."""

    size: int = 1000
    """The number of tasks. Their seeds count from 0."""
    kind: str | None = None
    """One kind of situation, in place of a mix."""
    held_out: bool = False
    """Take the held-out set, which shares no world with the training set."""
    game: GameConfig = GameConfig()


class SituationData(vf.TaskData):
    """All that it takes to begin an episode again, so that the rollouts of a task share their luck."""

    situation: Data
    game: Data


class SituationTask(vf.Task[SituationData]):
    """One situation. Its reward is recorded by the harness, which holds the game."""


class CeosimTaskset(vf.Taskset[SituationTask, CeosimTasksetConfig]):
    """Situations by their seeds. None is played up to until a rollout needs it."""

    def load(self) -> Iterator[SituationTask]:
        config, game = self.config, self.config.game.model_dump(exclude_none=True)
        TextEnvironment(**game).reset(seed=0)  # so that a bad option is refused once, and not by every rollout
        for seed in range(whole_number("size", config.size, 1)):
            situation = Situation(config.kind, seed, config.held_out)
            name = f"{'held-out' if config.held_out else 'training'}-{situation.kind}-{seed}"
            # A task must have a prompt. The model is sent the game's own messages instead.
            data = SituationData(name=name, prompt=name, situation=vars(situation), game=game)
            yield SituationTask(data, config.task)


class CeosimHarness(vf.Harness[vf.HarnessConfig]):
    """The loop between a model and the game. It runs in this process, and the model can run no code."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, mcp_urls: Data, data: SituationData
    ) -> Any:
        game, total, step = TextEnvironment(**data.game), 0.0, None
        opening = game.reset(Situation(**data.situation))
        tools: Any = opening.tools
        messages = _with_preface(data.system_prompt, opening.messages)
        try:
            async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
                while not (step and step.done):
                    answer = await client.chat.completions.create(model=ctx.model, messages=messages, tools=tools)
                    reply = answer.choices[0].message.model_dump(exclude_none=True)
                    step = game.step(reply)
                    total += step.reward
                    messages += [reply, *step.messages]
                    if step.restart:
                        messages = _with_preface(data.system_prompt, step.restart)
        finally:
            # A rollout that a limit has stopped is abandoned. Otherwise it would pay to stall before a losing week.
            step = game.abandon()
            trace.record_reward("game", total + step.reward)
            trace.record_metrics({"cash": game.cash, "day": game.day})
            trace.info["ending"] = step.ending
            game.close()
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class CeosimEnvConfig(vf.EnvConfig):
    """One agent, on this machine. By default verifiers would rent a sandbox, which the game has no use for."""

    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class CeosimEnv(vf.Env[CeosimEnvConfig]):
    """One rollout of one situation."""

    async def run(self, task: SituationTask, agents: Any) -> None:
        trace = await agents.agent.run(task)
        if trace.ok and "ending" not in trace.info:
            raise ValueError("no game was played. Only this taskset's own harness can play one.")


def _with_preface(preface: str | None, opening: list[Data]) -> list[Any]:
    """A conversation's first messages, with the taskset's system prompt, if it was given one, before the game's."""
    system, *others = opening
    return [system | {"content": f"{preface}\n\n{system['content']}"} if preface else system, *others]
