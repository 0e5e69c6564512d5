"""The environment: one game an episode, in memory."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np

from ceosim.api.arguments import Location
from ceosim.api.gym.v1.calls import tool_calls
from ceosim.api.gym.v1.levers import LEVERS, positions_of
from ceosim.api.gym.v1.observations import FEATURES, Observation, observe
from ceosim.api.gym.v1.sight import Sight
from ceosim.api.gym.v1.turn import Turn
from ceosim.api.simulation import Simulation
from ceosim.domain.command import Data, require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.simulator import require_in_play
from ceosim.domain.validation import whole_number
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.training.situations import KINDS, Situation, reach
from ceosim.replays.training.starts import MAX_FORKS, start_run

Start = Situation | Simulation | Location | None

_ANY_KIND = "any"


class CeoBenchEnv(gymnasium.Env[Observation, Any]):
    """The reward is the change in cash, as a share of the game's opening cash."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}
    levers = LEVERS
    features = FEATURES

    def __init__(
        self,
        *,
        step_days: int = 1,
        days: int | None = None,
        weeks: int | None = None,
        start: Start = None,
        rules: str = "hardened",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
        market_scale: float = 1,
        render_mode: str | None = None,
    ) -> None:
        """`start` is where an episode begins unless `reset` says otherwise, and `weeks` cuts it off that much later."""
        self.render_mode = render_mode
        self._step_days = whole_number("step_days", step_days, 1)
        self._weeks = None if weeks is None else whole_number("weeks", weeks, 1)
        self._scenario = load_scenario(rules, scenario, changes, days=days)
        # Only for games from day 0. A situation is small already, and in a smaller market may never come about.
        self._scaled = self._scenario if market_scale == 1 else scale_market(self._scenario, market_scale)
        self._start = start
        self._sight: Sight | None = None
        self._cash, self._last_day = 0.0, 0
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(LEVERS),), np.float32)
        self.observation_space = gymnasium.spaces.Box(-1, 1, (len(FEATURES),), np.float32)

    @property
    def player(self) -> Player:
        """The tools and the tables of the game in hand, for use between steps."""
        return Player(self._episode().run)

    def reset(self, *, seed: int | None = None, options: Data | None = None) -> tuple[Observation, Data]:
        """`options` may hold `start`, and the `day` of a start that is a Simulation or a saved run."""
        if not isinstance(options := {} if options is None else options, Mapping):
            raise Refused(f'options are a mapping, as in {{"start": "growth"}}, not {options!r:.60}.')
        require_among("option", options, ["start", "day"])
        super().reset(seed=seed)
        run = self._begin(
            options.get("start", self._start), options.get("day"), self._drawn_seed() if seed is None else seed
        )
        self.close()
        run.logs_queries = True
        self._sight, self._cash = Sight(run), run.cash
        self._last_day = run.day + WEEK_DAYS * self._weeks if self._weeks else run.world.scenario.days
        return observe(self._sight), {"day": run.day, "cash": run.cash, "refusals": ()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Data]:
        """Move the levers, and play `step_days` days."""
        sight = self._episode()
        run = sight.run
        require_in_play(run.world)
        if (day := run.day) >= self._last_day:
            raise Refused(f"this episode was cut off on day {self._last_day}. Call reset to begin another.")
        refusals = []
        for tool, arguments in tool_calls(Turn(sight, positions_of(action), self._step_days)):
            try:
                run.call(tool, arguments)
            except Refused as refusal:
                refusals.append(str(refusal))
        run.step(min(self._step_days, self._last_day - day))
        day, cash = run.day, run.cash
        gain, self._cash = round(cash - self._cash, 2), cash
        # The horizon is a rule of the game and shows in the observation, so it ends an episode and cuts none short.
        ended = bool(run.outcome)
        info = {"day": day, "cash": cash, "refusals": tuple(refusals)}
        return observe(sight), gain / sight.opening_cash, ended, not ended and day >= self._last_day, info

    def fork(self, n: int) -> list[Self]:
        """`n` copies of the episode as it stands. They share its luck, so the same actions give the same results."""
        self._episode()
        return [copy.copy(self) for _ in range(whole_number("the number of forks", n, 1, MAX_FORKS))]

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._np_random = copy.deepcopy(self._np_random)
        twin._sight = self._sight and Sight(self._sight.run.copy())
        return twin

    def save(self, path: Location) -> None:
        """Write the episode so far into a new folder, as a run."""
        self._episode().run.save(Path(path))

    def render(self) -> Any:
        return dashboard_text(self._episode().run.dashboard()) if self.render_mode == "ansi" else None

    def close(self) -> None:
        if self._sight:
            self._sight.run.close()
        self._sight = None

    def _episode(self) -> Sight:
        if not self._sight:
            raise Refused("there is no episode yet. Call reset first.")
        return self._sight

    def _drawn_seed(self) -> int:
        """It has 126 bits: more than a seed that people choose, and fewer than that of any situation's world."""
        return 1 << 125 | int.from_bytes(self.np_random.bytes(15))

    def _begin(self, start: Start, day: int | None, seed: int) -> Run:
        if isinstance(start, str) and (start in (*KINDS, _ANY_KIND) or not (os.sep in start or Path(start).exists())):
            start = Situation(None if start == _ANY_KIND else start, seed)
        if day is None and start is None:
            return Run.create(self._scaled, seed)
        if day is None and isinstance(start, Situation):
            return reach(start, self._scenario)
        return start_run(start._run if isinstance(start, Simulation) else start, day=day)
