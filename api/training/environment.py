"""The text environment."""

import secrets
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, get_args

from ceosim.api.arguments import Location
from ceosim.api.episodes.settings import Settings
from ceosim.api.simulation import Simulation
from ceosim.api.training.chat import chat_tools, read_calls
from ceosim.api.training.rollout import Rollout
from ceosim.api.training.steps import Opening, Step
from ceosim.domain.command import require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.sql.guard import check_request
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.training.rewards import RewardName, rewards_from
from ceosim.replays.training.situations import Situation
from ceosim.replays.training.starts import MAX_FORKS, start_run

_LEAST_ANSWER_BYTES = 200


class TextEnvironment:
    """The game as chat messages and tool calls, for training a language model. Use each from one thread at a time."""

    def __init__(
        self,
        *,
        rules: str = "hardened",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
        days: int | None = None,
        weeks: int | None = None,
        reward: RewardName = "cash",
        lookahead_weeks: int = 12,
        harness: Literal["brief", "tools"] = "brief",
        turns_per_week: int = 100,
        answer_bytes: int | None = None,
        query_seconds: float = 2,
    ) -> None:
        """`rules`, `scenario`, `changes` and `days` are the game's, as for `Simulation.create`.

        An episode is cut off `weeks` after its start, or else lasts as long as the game. An `advantage` is a turn's
        effect on the cash `lookahead_weeks` after that. `harness` names the harness of `ceosim episode` whose prompts
        and tools are used, and `answer_bytes` replaces its limit on a tool's answer.
        """
        require_among("harness", [harness], ["brief", "tools"])
        require_among("reward", [reward], get_args(RewardName))
        check_request("SELECT 1", query_seconds)
        load_scenario(rules, scenario, days=days)  # to refuse them now; `changes` may be meant for a run's own figures
        self._start_run = partial(start_run, rules=rules, scenario=scenario, changes=changes, days=days)
        self._weeks = None if weeks is None else whole_number("weeks", weeks, 1)
        self._reward: RewardName = reward
        self._lookahead_days = WEEK_DAYS * whole_number("lookahead_weeks", lookahead_weeks, 0)
        self._settings = Settings(harness, whole_number("turns_per_week", turns_per_week, 1))
        allowances = self._settings.allowances
        size = allowances.answer_bytes if answer_bytes is None else answer_bytes
        self._allowances = allowances._replace(
            answer_bytes=whole_number("answer_bytes", size, _LEAST_ANSWER_BYTES), query_seconds=query_seconds
        )
        self._rollout: Rollout | None = None

    def reset(
        self, start: Situation | Simulation | Location | None = None, *, seed: int | None = None, day: int | None = None
    ) -> Opening:
        """Begin an episode, and give its first messages and its tools.

        With no `start` it is day 0 of the game of `seed`, or of a secret seed. A `Situation` brings its own seed. So
        does a `Simulation` or a saved run's folder, which is left as it is, and played from `day` or where it stands.
        """
        source = start._run if isinstance(start, Simulation) else start
        run = self._start_run(source, day=day, seed=secrets.randbits(126) if seed is None else seed)
        run.logs_queries = True
        horizon = run.world.scenario.days
        last_day = horizon if self._weeks is None else min(horizon, run.day + self._weeks * WEEK_DAYS)
        rewards = rewards_from(run.world, self._reward, last_day + self._lookahead_days)
        self.close()
        self._rollout = Rollout(run, self._settings, self._allowances, last_day, rewards, self._settings.turns_per_week)
        return Opening(self._rollout.opening(), chat_tools(self._rollout.harness.specs))

    def step(self, tool_calls: Any = None) -> Step:
        """Take one turn: a list of tool calls, one call, a whole assistant message, or nothing.

        A call is `{"id": ..., "function": {"name": ..., "arguments": ...}}` or `{"name": ..., "arguments": ...}`, with
        its arguments as a dict or as JSON text. Whatever is wrong with one is answered in a message.
        """
        rollout = self._begun()
        if rollout.ending:
            raise Refused(f"the episode is over ({rollout.ending}). Call reset for another.")
        return rollout.take_turn(read_calls(tool_calls))

    def abandon(self) -> Step:
        """End an episode that a trainer's own limit has stopped, as if the week's turns had run out.

        Without this it would pay to stall before a losing week. An episode that is over keeps its ending, and earns 0.
        """
        rollout = self._begun()
        reward = 0.0 if rollout.ending else rollout.abandon()
        return Step([], reward, rollout.ending)

    def fork(self, n: int) -> list[Self]:
        """`n` environments that stand where this one does, with the same luck to come. This one is left as it is."""
        self._begun()
        return [self.__copy__() for _ in range(whole_number("n", n, 1, MAX_FORKS))]

    def save(self, path: Location) -> None:
        """Write the episode so far into a new folder, as a run. Its queries are in the log."""
        self._begun().run.save(Path(path))

    def close(self) -> None:
        """Let go of the episode. `reset` begins another."""
        if self._rollout:
            self._rollout.run.close()
        self._rollout = None

    @property
    def day(self) -> int:
        """The number of days played since the game began."""
        return self._begun().run.day

    @property
    def cash(self) -> float:
        """The company's cash, in dollars."""
        return self._begun().run.cash

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _rollout=self._rollout and self._rollout.copy())
        return twin

    def _begun(self) -> Rollout:
        if self._rollout is None:
            raise Refused("no episode has begun. Call reset first.")
        return self._rollout
