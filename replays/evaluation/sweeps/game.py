"""One game of a sweep, as a worker plays it."""

import shutil
import time
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ceosim.domain.command import Data
from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.stored import decode_scenario
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import whole_folder
from ceosim.replays.agents.loading import load_agent
from ceosim.replays.evaluation.jobs import Failure
from ceosim.replays.evaluation.results.growing_file import Row, measure_columns
from ceosim.replays.evaluation.results.kept import run_folder
from ceosim.replays.evaluation.results.result import score_of
from ceosim.replays.evaluation.sweeps import grids
from ceosim.replays.evaluation.sweeps.entrant import Entrant
from ceosim.replays.evaluation.sweeps.scenarios import NamedScenario
from ceosim.replays.reading.scoring import score
from ceosim.replays.reading.series import Series
from ceosim.replays.run.play import play
from ceosim.replays.run.run import Run

_WARM_UP_DAYS = 35  # long enough for leads, issues and a renewal


@dataclass(frozen=True)
class Played:
    """What a game sends back."""

    row: Row
    series: list[Data] = field(default_factory=list)


@dataclass(frozen=True)
class SweepGame:
    """One agent in one scenario on one seed."""

    entrant: Entrant
    named_scenario: NamedScenario
    seed: int
    with_series: bool = False
    folder: Path | None = None  # for the whole run

    @property
    def key(self) -> object:
        return self.entrant.name.casefold(), self.named_scenario.setting.key, self.seed

    @property
    def grid_cells(self) -> Data:
        return grids.columns("parameter", self.entrant.parameters) | grids.columns(
            "figure", self.named_scenario.figures
        )

    def folder_beside(self, results_file: Path) -> Path:
        scenario_id = self.named_scenario.setting.scenario_id
        return run_folder(results_file, self.entrant.name, self.entrant.id, scenario_id, self.seed)

    def play(self) -> Played:
        """An agent's exception ends the game, whose row still shows how far it got."""
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)  # of an earlier try at this very game
        started, failure = time.perf_counter(), None
        with (
            whole_folder(self.folder) if self.folder else nullcontext() as draft,
            Run.create(decode_scenario(self.named_scenario.encoded), self.seed, draft) as run,
        ):
            run.logs_queries = self.folder is not None  # a run that is kept may become a dataset
            try:
                with self.entrant.loaded(self.seed) as agent:
                    play(run, agent, every=self.entrant.every)
            except (Exception, SystemExit) as error:
                failure = Failure.of(error)
            row = measure_columns(score(run.history)) | {"digest": run.world.digest(), "status": run.outcome}
            series = Series(run.history).company_rows() if self.with_series else []
        return Played(self.row(row | {"seconds": round(time.perf_counter() - started, 4)}, failure), series)

    def row(self, measured: Row, failure: Failure | None) -> Row:
        row: dict[str, Any] = {**measured, **(vars(failure) if failure else {}), **asdict(self.named_scenario.setting)}
        return row | {
            **self.grid_cells,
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
