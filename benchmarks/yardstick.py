"""Plans that were played on the original simulator, and what was measured there."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ceosim.api import Refused, Simulation
from ceosim.domain.names import WEEK_DAYS
from ceosim.replays.agents.plan import Plan, PlanAgent, Weekly
from ceosim.replays.run.player import Player

FOLDER = Path(__file__).parent / "yardsticks"
FOLDERS = {"original": FOLDER, "2026-11": FOLDER / "2026-11"}  # by the rule set that they were measured under
SQL: dict[str, Any] = json.loads((FOLDER / "metrics.json").read_text())


class CustomerRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One call of a tool for all the customers that a query finds, each week or only on some days."""

    sql: str
    tool: str
    value: Any = None
    days: list[int] | None = None

    def follow(self, player: Player) -> None:
        """Make the call, if it is due. A refusal is passed over."""
        if (self.days is None or player.day in self.days) and (ids := list(self._customers(player))):
            with suppress(Refused):
                player.call(self.tool, **self._arguments(ids))

    def _customers(self, player: Player) -> Iterator[int]:
        found, answer = 0, player.query(self.sql)
        while True:
            yield from (next(iter(row.values())) for row in answer["rows"])
            if not answer.get("truncated"):
                return
            found += len(answer["rows"])
            answer = player.query(f"SELECT * FROM ({self.sql}) LIMIT -1 OFFSET {found}")

    def _arguments(self, ids: list[int]) -> dict[str, Any]:
        if self.tool == "send_enterprise_deal":
            return {"deals": [[customer_id, self.value] for customer_id in ids]}
        if self.tool == "reject_enterprise_deal":
            return {"deals": ids}
        return {"by_customer": dict.fromkeys(ids, self.value)}


class YardstickAgent:
    """Plays a plan, with rules for customers between its weekly choice of capacity and its answers to enterprises."""

    def __init__(self, plan: Plan, for_customers: list[CustomerRule]) -> None:
        self._before = PlanAgent(msgspec.structs.replace(plan, weekly=Weekly(capacity=plan.weekly.capacity)))
        self._for_customers = for_customers
        self._after = PlanAgent(Plan(weekly=Weekly(answer_enterprise=plan.weekly.answer_enterprise)))

    def __call__(self, player: Player) -> int:
        days_to_wait = self._before(player)
        if player.day and player.day % WEEK_DAYS == 0:
            for rule in self._for_customers:
                rule.follow(player)
            self._after(player)
        return days_to_wait


@dataclass(frozen=True)
class Yardstick:
    """A plan, the original's results with it, and the game in which they were measured."""

    plan: Plan
    original: dict[str, Any]
    last_day: int
    rules: str = "original"
    competitor: bool = True
    for_customers: list[CustomerRule] = field(default_factory=list)
    more_metrics: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, name: str, folder: Path | None = None, rules: str = "original") -> "Yardstick":
        """The yardstick of this name, by default among those that were measured under the rule set."""
        folder = folder or FOLDERS[rules]
        results = json.loads((folder / "results" / f"{name}.json").read_text())
        fields = json.loads((folder / "plans" / f"{name}.json").read_text())
        competitor, metrics = fields.pop("competitor", True), fields.pop("metrics", {})
        for_customers = msgspec.convert(fields.get("weekly", {}).pop("for_customers", []), list[CustomerRule])
        plan = msgspec.convert(fields, Plan)
        return cls(plan, results, plan.days or 500, rules, competitor, for_customers, metrics)

    def start(self, seed: int, path: Path | None = None) -> tuple[Simulation, YardstickAgent]:
        """A new game, and the agent to play it."""
        changes = self.plan.scenario_changes() | ({} if self.competitor else {"competitor.enabled": False})
        game = Simulation.create(path, seed=seed, rules=self.rules, changes=changes)
        return game, YardstickAgent(self.plan, self.for_customers)


def ordinary_names(folder: Path = FOLDER) -> list[str]:
    return sorted(file.stem for file in (folder / "plans").glob("*.json") if file.stem != "scale")
