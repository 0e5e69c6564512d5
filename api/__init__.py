"""The front doors. What this module exports is public."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ceosim.api import cases as cases
    from ceosim.api import contest as contest
    from ceosim.api import results as results
    from ceosim.api import tables as tables
    from ceosim.api.auditing import audit as audit
    from ceosim.api.datasets import export_dataset as export_dataset
    from ceosim.api.episodes.playing import episode as episode
    from ceosim.api.evaluation import SweepWarning as SweepWarning
    from ceosim.api.evaluation import leaderboard as leaderboard
    from ceosim.api.evaluation import sweep as sweep
    from ceosim.api.evaluation import tune as tune
    from ceosim.api.hosting import serve as serve
    from ceosim.api.hosting import write_kit as write_kit
    from ceosim.api.runs import built_in_agents as built_in_agents
    from ceosim.api.runs import list_runs as list_runs
    from ceosim.api.runs import recover as recover
    from ceosim.api.runs import run as run
    from ceosim.api.runs import verify as verify
    from ceosim.api.scenarios import rule_sets as rule_sets
    from ceosim.api.scenarios import scenario_figures as scenario_figures
    from ceosim.api.scenarios import scenario_presets as scenario_presets
    from ceosim.api.simulation import Simulation as Simulation
    from ceosim.api.training.environment import TextEnvironment as TextEnvironment
    from ceosim.engine.errors import DamagedLog as DamagedLog
    from ceosim.engine.errors import Refused as Refused
    from ceosim.engine.progress import Cancelled as Cancelled
    from ceosim.replays.output.money import format_money as format_money
    from ceosim.replays.run.play import Agent as Agent
    from ceosim.replays.run.player import Player as Player
    from ceosim.replays.training.situations import Situation as Situation

# Imported on first use, because loading the engine takes about a second that many commands can do without.
_EXPORTS = {
    "Agent": "ceosim.replays.run.play",
    "Cancelled": "ceosim.engine.progress",
    "DamagedLog": "ceosim.engine.errors",
    "Player": "ceosim.replays.run.player",
    "Refused": "ceosim.engine.errors",
    "Simulation": "ceosim.api.simulation",
    "Situation": "ceosim.replays.training.situations",
    "TextEnvironment": "ceosim.api.training.environment",
    "audit": "ceosim.api.auditing",
    "export_dataset": "ceosim.api.datasets",
    "episode": "ceosim.api.episodes.playing",
    "format_money": "ceosim.replays.output.money",
    **dict.fromkeys(("sweep", "leaderboard", "tune", "SweepWarning"), "ceosim.api.evaluation"),
    **dict.fromkeys(("run", "verify", "recover", "list_runs", "built_in_agents"), "ceosim.api.runs"),
    **dict.fromkeys(("scenario_figures", "scenario_presets", "rule_sets"), "ceosim.api.scenarios"),
    **dict.fromkeys(("serve", "write_kit"), "ceosim.api.hosting"),
    **{name: f"ceosim.api.{name}" for name in ("cases", "contest", "results", "tables")},
}


def _lazy_exports(
    package: str, homes: dict[str, str]
) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """The `__all__`, `__getattr__` and `__dir__` of a package that imports each name from its home on first use."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = import_module(homes[name])
        return home if homes[name] == f"{package}.{name}" else getattr(home, name)

    return list(homes), find, lambda: list({*vars(import_module(package)), *homes})


if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = _lazy_exports(__name__, _EXPORTS)
