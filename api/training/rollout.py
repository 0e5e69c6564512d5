"""One episode of a text environment, played turn by turn as `ceosim episode` would play it."""

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ceosim.api.episodes.direct_harness import DirectHarness
from ceosim.api.episodes.memory import RememberingGame
from ceosim.api.episodes.prompts import NO_CALL, reason_to_skip, system_prompt, turns_warning, week_opening
from ceosim.api.episodes.settings import Allowances, Settings
from ceosim.api.training.chat import ToolCall
from ceosim.api.training.steps import Ending, Step
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Action, Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.episode import GameAbandoned
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.run.retries import STEP_TOOLS
from ceosim.replays.run.run import Run
from ceosim.replays.training.rewards import CashRewards

_ACTIONS = frozenset(name for name, tool in TOOLS.items() if issubclass(tool, Action) and name not in STEP_TOOLS)


@dataclass
class Rollout:
    """A run, with how far its episode has come. The fields are all its state: the harness is made again from them."""

    run: Run
    settings: Settings
    allowances: Allowances
    last_day: int
    rewards: CashRewards
    turns_left: int  # in this week
    ending: Ending | None = None

    def copy(self) -> "Rollout":
        return replace(self, run=self.run.copy(), rewards=copy.copy(self.rewards))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_game", "harness")}

    @cached_property
    def _game(self) -> RememberingGame:
        return RememberingGame(self.run)

    @cached_property
    def harness(self) -> DirectHarness:
        return DirectHarness(self._game, self.settings.harness, self.allowances, self.last_day)

    def opening(self) -> list[Data]:
        """The messages with which a conversation would begin now."""
        instructions = system_prompt(self.run.world.scenario, self.settings, self._game.memory)
        dashboard = week_opening(self._game.dashboard()["dashboard"])
        return [{"role": "system", "content": instructions}, {"role": "user", "content": dashboard}]

    def take_turn(self, calls: list[ToolCall]) -> Step:
        """Carry out the calls of one reply, and answer each."""
        week, acted = self._week, False
        messages: list[Data] = [] if calls else [{"role": "user", "content": NO_CALL}]
        for place, call in enumerate(calls):
            week_is_over = self._week != week or self._ending_by_day() is not None
            if (answer := reason_to_skip(place, self.settings, week_is_over=week_is_over)) is None:
                try:
                    answer = self.harness.call(call.name, call.arguments())
                    acted |= call.name in _ACTIONS
                except DamagedLog:
                    raise
                except Refused as refusal:
                    answer = f"Error: {refusal}"
            messages.append(call.answer(answer))
        reward = self.rewards.after_turn(self.run.world, acted=acted)
        self.ending = self._ending_by_day()
        if self.ending:
            return Step(messages, reward, self.ending)
        if self._week != week:
            self.turns_left = self.settings.turns_per_week
            return Step(messages, reward, restart=self.opening())
        self.turns_left -= 1
        if not self.turns_left:
            return Step(messages, reward + self.abandon(), self.ending)
        if warning := turns_warning(self.turns_left, self.settings):
            messages.append({"role": "user", "content": warning})
        return Step(messages, reward)

    def abandon(self) -> float:
        """End the episode as abandoned. Returns the reward for that."""
        self.run.record(Kind.NOTE, [GameAbandoned()])
        self.ending = "abandoned"
        return self.rewards.after_abandoning(self.run.world)

    @property
    def _week(self) -> int:
        return self.run.day // WEEK_DAYS

    def _ending_by_day(self) -> Ending | None:
        return self.run.outcome or ("cut_off" if self.run.day >= self.last_day else None)
