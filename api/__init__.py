"""The front doors. What this module exports is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ceosim.api import tables as tables
    from ceosim.api.simulation import Simulation as Simulation
    from ceosim.engine.errors import Refused as Refused
    from ceosim.replays.run.play import Agent as Agent
    from ceosim.replays.run.player import Player as Player

# Imported on first use, because loading the engine takes about a second that many commands can do without.
_EXPORTS = {
    "Agent": "ceosim.replays.run.play",
    "Player": "ceosim.replays.run.player",
    "Refused": "ceosim.engine.errors",
    "Simulation": "ceosim.api.simulation",
}
__all__ = [*_EXPORTS, "tables"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "tables":
            return import_module("ceosim.api.tables")
        if name not in _EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)
