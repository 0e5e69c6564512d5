"""The environment: one game an episode, in memory."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from ceosim.api.gym.actions import LEVERS, tool_calls
from ceosim.api.gym.observations import Observation, observe, space_of
from ceosim.domain.command import Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.simulator import require_in_play
from ceosim.domain.validation import whole_number
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.errors import Refused
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run


class CeoBenchEnv(gymnasium.Env[Observation, Any]):
    """The reward is the change in cash, in dollars, so an episode's return is its score less the opening cash."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}
    levers = LEVERS

    def __init__(
        self,
        *,
        step_days: int = WEEK_DAYS,
        days: int | None = None,
        cash: float | None = None,
        rules: str = "standard",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = render_mode
        self._step_days = whole_number("step_days", step_days, 1)
        self._scenario = load_scenario(rules, scenario, changes, days=days, cash=cash)
        self._run = Run.create(self._scenario, 0)
        self._cash = self._run.cash
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(LEVERS),), np.float32)
        self.observation_space = space_of(observe(self._run.dashboard()))

    @property
    def player(self) -> Player:
        """The tools and the tables of the game in hand, for use between steps."""
        return Player(self._run)

    def reset(self, *, seed: int | None = None, options: Data | None = None) -> tuple[Observation, Data]:
        """A seed gives the same game as it does everywhere else in ceosim."""
        super().reset(seed=seed)
        self._run.close()
        self._run = Run.create(self._scenario, int.from_bytes(self.np_random.bytes(16)) if seed is None else seed)
        self._cash = self._run.cash
        return observe(self._run.dashboard()), {"refusals": ()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Data]:
        """`action` is a vector of levers, or a mapping such as `{"set_prices": {"A": 12}}`."""
        require_in_play(self._run.world)
        top_tier = self._scenario.research.top_tier
        calls = action if isinstance(action, Mapping) else tool_calls(action, self.player, top_tier)
        if not all(isinstance(arguments, Mapping) for arguments in calls.values()) or "next_week" in calls:
            raise Refused('an action maps tools other than next_week to arguments, as in {"set_prices": {"A": 12}}.')
        refusals = []
        for tool, arguments in calls.items():
            try:
                self._run.call(tool, arguments)
            except Refused as refusal:
                refusals.append(str(refusal))
        self._run.step(self._step_days)
        reward, self._cash = round(self._run.cash - self._cash, 2), self._run.cash
        # The horizon is a rule of the game and shows in the observation, so it ends an episode and cuts none short.
        return observe(self._run.dashboard()), reward, bool(self._run.outcome), False, {"refusals": tuple(refusals)}

    def render(self) -> Any:
        return dashboard_text(self._run.dashboard()) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._run.close()
