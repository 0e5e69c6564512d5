"""The company as its player knows it at one moment."""

from typing import Any, NamedTuple, Self

from ceosim.api import Simulation
from ceosim.api.results import RunInfo, Tool

Data = dict[str, Any]


class Company(NamedTuple):
    """What every section of the screen may need. Nothing in it is hidden from a player."""

    info: RunInfo
    board: Data
    tools: dict[str, Tool]
    settings: dict[str, Data]
    market: Data

    @classmethod
    def read(cls, sim: Simulation) -> Self:
        return cls(sim.info(), sim.dashboard, sim.tools(), sim.settings(), sim.market.get_market_overview())

    @property
    def day(self) -> int:
        return self.info["day"]

    @property
    def groups(self) -> dict[str, str]:
        """Each known group's name by its id, with those known from the start first."""
        choices = self.tools["research_group"]["schema"]["properties"]["group_id"]["oneOf"]
        return {choice["const"]: choice["title"] for choice in choices}

    def group_title(self, group: str) -> str:
        """A group's id and name, as in `S3 · Power Users`."""
        return f"{group} · {self.groups[group]}"


def counted(count: int, noun: str) -> str:
    """As in `1 day` and `1,200 seats`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_of(sim: Simulation, sql: str) -> list[Data]:
    """All the rows of one of the screen's own queries."""
    return sim.query(sql, limit=None)["rows"]
