"""Plans that were played on the original simulator, and what was measured there."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ceosim.api import Simulation
from ceosim.replays.agents.plan import Plan, PlanAgent, read_plan

FOLDER = Path(__file__).parent / "yardsticks"
SQL: dict[str, Any] = json.loads((FOLDER / "metrics.json").read_text())


@dataclass(frozen=True)
class Yardstick:
    plan: Plan
    original: dict[str, Any]
    last_day: int

    @classmethod
    def load(cls, name: str, folder: Path = FOLDER) -> "Yardstick":
        results = json.loads((folder / "results" / f"{name}.json").read_text())
        plan = read_plan(folder / "plans" / f"{name}.json")
        return cls(plan, results, plan.days or 500)

    def start(self, seed: int, path: Path | None = None) -> tuple[Simulation, PlanAgent]:
        game = Simulation.create(path, seed=seed, days=self.plan.days, cash=self.plan.cash, rules="original")
        return game, PlanAgent(self.plan)


def ordinary_names(folder: Path = FOLDER) -> list[str]:
    return sorted(file.stem for file in (folder / "plans").glob("*.json") if file.stem != "scale")
