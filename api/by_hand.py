"""What a screen needs to let a person play: the part of `Simulation` that is about forms, names and double clicks."""

from collections.abc import Mapping
from typing import Any, Self, cast

from ceosim.api import results
from ceosim.api.arguments import Location, optional_path
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data
from ceosim.domain.state.world import World
from ceosim.domain.views.manuals.briefing import briefing
from ceosim.domain.views.manuals.definitions import tool_definition
from ceosim.engine.store.disk_log import has_writer
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.run.player import Player
from ceosim.replays.run.retries import Requests
from ceosim.replays.run.run import Run
from ceosim.replays.run.scored import create_scored_run, player_name


class ByHand(Player):
    """A game as a person plays it. Nothing here gives away what is hidden from a player."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._run = run

    @classmethod
    def create_scored(
        cls,
        path: Location | None = None,
        *,
        player: str,
        seed: int | None = None,
        days: int | None = None,
        cash: float | None = None,
        rules: str = "standard",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
    ) -> Self:
        """Start a scored game, which goes on a leaderboard under the `player`'s name. The rest is as for `create`.

        The seed is secret, unless whoever sets up the game gives one. The folder holds it and a `Simulation` can
        reveal the truth, so the player is to be shown only what a `Player` has.
        """
        figures = load_scenario(rules, scenario, changes, days=days, cash=cash)
        return cls(create_scored_run(figures, optional_path(path), seed, player_name(player)))

    @property
    def briefing(self) -> str:
        """What there is to decide under this game's rules, as Markdown. A model is told the same."""
        return briefing(self._run.world.scenario)

    @property
    def has_writer(self) -> bool:
        """Whether the saved run is open for writing, here or in another process. On Windows it is always False."""
        return self._run.folder is not None and has_writer(self._run.folder)

    def tools(self, day: int | None = None) -> dict[str, results.Tool]:
        """Each tool's definition by name, with the groups that are known now, or as the player met a day."""
        world = self._world_on(day)
        return {name: cast(results.Tool, tool_definition(tool, world)) for name, tool in TOOLS.items()}

    def settings(self, day: int | None = None) -> dict[str, Data]:
        """For each tool that has settings, the arguments that restate them: now, or as the player met a day."""
        from ceosim.replays.whatif.settings import current_arguments

        settings = self._world_on(day).settings
        return {tool: arguments for tool in TOOLS if (arguments := current_arguments(settings, tool)) is not None}

    def submit(self, tool: str, arguments: Mapping[str, Any], *, day: int, request_id: str | None = None) -> Data:
        """Use a tool only if the game is still on the `day` that its player saw. So no step is played twice.

        An action that was carried out under the same `request_id` is not repeated, and gives its first answer again.
        """
        history = self._run.history
        self._run.name_player((history.start.player if history.scored else None) or "by hand")
        return Requests(self._run).send_on(day, tool, arguments, request_id)

    def _world_on(self, day: int | None) -> World:
        history = self._run.history
        return self._run.world if day is None else history.rebuild(history.position_on(day))
