"""One game of a sweep, as a worker plays it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from msgspec.structs import asdict

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.stored import decode_scenario, encode_scenario
from ceosim.engine.errors import Refused
from ceosim.replays.agents.loading import load_agent
from ceosim.replays.evaluation.jobs import Failure
from ceosim.replays.evaluation.results.growing_file import Row, measure_columns
from ceosim.replays.evaluation.results.result import Setting, score_of
from ceosim.replays.evaluation.sweeps.entrant import Entrant, tidy
from ceosim.replays.input.data_files import load_scenario, parse_assignments
from ceosim.replays.reading.scoring import score
from ceosim.replays.run.play import play
from ceosim.replays.run.run import Run

_WARM_UP_DAYS = 35  # long enough for leads, issues and a renewal


@dataclass(frozen=True)
class NamedScenario:
    """A scenario of a sweep, with the name and fingerprint that its results carry."""

    setting: Setting
    encoded: bytes

    @classmethod
    def of(cls, name: str, scenario: Scenario) -> Self:
        encoded = encode_scenario(scenario)
        return cls(Setting.of(tidy(name), encoded, scenario.rules, RULES_VERSION, scenario.days), encoded)


def load_named_scenario(
    assignments: Sequence[str], cash: float | None, rules: str, source: str, days: int | None
) -> NamedScenario:
    """A preset or a file with the given changes, named after both."""
    scenario = load_scenario(rules.lower(), source, parse_assignments(assignments), days=days, cash=cash)
    return NamedScenario.of(
        " ".join([Path(source).stem, *assignments, *([] if cash is None else [f"cash={cash:.0f}"])]), scenario
    )


@dataclass(frozen=True)
class SweepGame:
    """One agent in one scenario on one seed."""

    entrant: Entrant
    named_scenario: NamedScenario
    seed: int

    def play(self) -> Row:
        """An agent's exception ends the game, whose row still shows how far it got."""
        started, failure = time.perf_counter(), None
        with Run.create(decode_scenario(self.named_scenario.encoded), self.seed) as run:
            try:
                with self.entrant.loaded(self.seed) as agent:
                    play(run, agent, every=self.entrant.every)
            except (Exception, SystemExit) as error:
                failure = Failure.of(error)
            row = measure_columns(score(run.history)) | {"digest": run.world.digest(), "status": run.outcome}
        return self.row(row | {"seconds": round(time.perf_counter() - started, 4)}, failure)

    def row(self, measured: Row, failure: Failure | None) -> Row:
        row: dict[str, Any] = {**measured, **(vars(failure) if failure else {}), **asdict(self.named_scenario.setting)}
        return row | {
            "agent": self.entrant.name,
            "agent_id": self.entrant.id,
            "seed": self.seed,
            "scored": "no",  # the agent ran in the engine's process
            "score": score_of(row["status"], row.get("final_cash")),
        }


@cache
def warm_up(rules_version: int) -> None:
    """Load or compile the rules, which should not count against the first game's time."""
    if rules_version != RULES_VERSION:
        raise Refused(f"it has rules version {RULES_VERSION}, not {rules_version}. Install the same ceosim everywhere.")
    with Run.create(build_scenario("standard", {"days": _WARM_UP_DAYS}), 0) as run:
        play(run, load_agent("baseline", 0))


def why_unloadable(entrant: Entrant) -> str | None:
    """Why an agent cannot be loaded, or None if it can."""
    try:
        with entrant.loaded(0):
            return None
    except Refused as refusal:
        return str(refusal)
