"""A game in a session folder of `novamind-operation`."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from ceosim.api.client._operation.sessions import Session
from ceosim.api.server.game import ServedGame
from ceosim.api.server.world_file import WorldFile
from ceosim.domain.command import Data
from ceosim.domain.scenario import Scenario
from ceosim.engine.errors import Refused
from ceosim.replays.run.retries import STEP_TOOLS
from ceosim.replays.run.run import Run

_FORMAT_VERSION = 1


def create_session(base: Path, scenario: Scenario, scenario_name: str, seed: int) -> Data:
    """Never scored: the player can read this folder, and the seed in it."""
    session = Session(base / "sessions" / secrets.token_hex(6))
    files = WorldFile(session.folder)
    with Run.create(scenario, seed, files.run) as run:
        files.export(run)
    session.workspace.mkdir()
    session.logs.mkdir()
    (session.folder / ".gitignore").write_text("/run/\n/replaced-*/\n")  # harnesses commit the folder every week
    basics = {"session_id": session.id, "seed": seed, "total_days": scenario.days, "initial_cash": scenario.cash}
    session.save_facts(
        basics
        | {"scenario": scenario_name, "current_day": 0, "created_at": time.time(), "status": "created"}
        | {"simulator_llm": None, "rules": scenario.rules, "scored": False, "format_version": _FORMAT_VERSION}
    )
    return basics | {"workspace": str(session.workspace), "status": "created"}


class SessionGame(ServedGame):
    def __init__(self, session: Session, *, export_each_step: bool) -> None:
        self._session, self._export_each_step = session, export_each_step
        self._files = WorldFile(session.folder, kept_current=export_each_step)
        self._facts = session.facts()
        if not self._files.run.exists():
            self._files.restore(None)
        super().__init__(Run.open(self._files.run))
        try:
            self._before_use()
            self._save_facts("running")
        except BaseException:
            self._run.close()
            raise

    def close(self) -> None:
        with suppress(Refused):  # a faulty copy is left as it is
            self._before_use()
        self._files.export(self._run)
        self._save_facts("stopped")
        self._run.close()

    def current_status(self) -> Data | None:
        return None if self._files.is_put_back() else self.status

    def _before_use(self) -> None:
        if self._files.is_put_back():
            self._files.restore(self._run)
            self._adopt(Run.open(self._files.run))
            self._session.remember("restored", day=self._run.day)
            self._save_facts("running")

    def _after_step(self, tool: str, arguments: Data) -> None:
        if self._export_each_step:
            self._files.export(self._run)
        self._save_facts("running")
        if tool in STEP_TOOLS:
            self._session.remember(tool, day=self._run.day, **arguments)

    def _save_facts(self, status: str) -> None:
        start = self._run.history.start
        game = {"seed": int(start.seed), "total_days": start.days, "initial_cash": start.cash_cents / 100}
        now = {"rules": start.rules, "current_day": self._run.day, "outcome": self._run.outcome, "status": status}
        self._session.save_facts(self._facts | game | now)
