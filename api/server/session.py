"""A game in a session folder of `novamind-operation`."""

import logging
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from ceosim.api.client._operation.sessions import Session
from ceosim.api.server.game import ServedGame
from ceosim.api.server.world_file import WorldFile
from ceosim.domain.command import Data
from ceosim.domain.scenario import Scenario
from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.replays.run.retries import STEP_TOOLS
from ceosim.replays.run.run import Run

_FORMAT_VERSION = 1
_NOT_FOR_GIT = "/run/\n/replaced-*/\n/.server.*\n/.start.lock\n"  # harnesses commit the folder every week
_COPY_PASSED_OVER = (
    "The session's last server was killed, so the game carries on from its run, and not from the world.nmdb that was "
    "put back. To go back to a copy, stop this server and then put the copy there."
)


def create_session(base: Path, scenario: Scenario, scenario_name: str, seed: int) -> Data:
    """Start a game in a new session folder. It is never scored: the player can read the seed there."""
    session = Session(base / "sessions" / secrets.token_hex(6))
    try:
        return _fill(session, scenario, scenario_name, seed)
    except BaseException:
        shutil.rmtree(session.folder, ignore_errors=True)
        raise


def _fill(session: Session, scenario: Scenario, scenario_name: str, seed: int) -> Data:
    """The facts are saved last, since a folder counts as a session only once it has them."""
    files = WorldFile(session.folder)
    with Run.create(scenario, seed, files.run_folder) as run:
        files.export(run)
    session.workspace.mkdir()
    session.logs.mkdir()
    (session.folder / ".gitignore").write_text(_NOT_FOR_GIT)
    basics = {"session_id": session.id, "seed": seed, "total_days": scenario.days, "initial_cash": scenario.cash}
    session.save_facts(
        basics
        | {"scenario": scenario_name, "current_day": 0, "created_at": time.time(), "status": "created"}
        | {"simulator_llm": None, "rules": scenario.rules, "scored": False, "format_version": _FORMAT_VERSION}
    )
    return basics | {"workspace": str(session.workspace), "status": "created"}


class SessionGame(ServedGame):
    """A session's run, served. A copy that is put back in the place of `world.nmdb` becomes the run."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = WorldFile(session.folder)
        self._facts = session.facts()
        super().__init__(self._open_run())
        try:
            self._take_over_files()
            self._save_facts("running")
        except BaseException:
            self._run.close()
            raise

    def close(self) -> None:
        """Save the session, and close its run."""
        with suppress(Refused):  # a faulty copy is left as it is
            self._before_use()
        self.save_for_exit()
        self._run.close()

    def save_for_exit(self) -> None:
        if self._files.is_held or not self._files.is_put_back():
            self._files.export(self._run)
        self._files.mark_held(False)
        self._save_facts("stopped")

    def current_status(self) -> Data | None:
        return None if self._files.is_put_back() else self.status

    def _open_run(self) -> Run:
        if self._files.run_folder.exists():
            try:
                return Run.open(self._files.run_folder)
            except DamagedLog:
                if not self._files.is_put_back():
                    raise
        self._files.restore(None)
        return Run.open(self._files.run_folder)

    def _take_over_files(self) -> None:
        """Settle whether the run or `world.nmdb` is the game."""
        self._files.remove_drafts()
        if self._files.is_held:  # the last server was killed, perhaps just after the player put a copy back
            if self._files.is_put_back():
                log_diagnostic(_COPY_PASSED_OVER, logging.WARNING)
            self._files.export(self._run)
            self._files.mark_held(False)
        self._follow_world_file()

    def _before_use(self) -> None:
        self._follow_world_file()

    def _follow_world_file(self) -> None:
        if self._files.is_put_back():
            self._files.restore(self._run)
            self._adopt(Run.open(self._files.run_folder))
            self._session.remember("restored", day=self._run.day)
            self._save_facts("running")

    def _after_step(self, tool: str, arguments: Data) -> None:
        self._save_facts("running")
        if tool in STEP_TOOLS:
            self._session.remember(tool, day=self._run.day, **arguments)

    def _save_facts(self, status: str) -> None:
        start = self._run.history.start
        game = {"seed": int(start.seed), "total_days": start.days, "initial_cash": start.cash_cents / 100}
        now = {"rules": start.rules, "current_day": self._run.day, "outcome": self._run.outcome, "status": status}
        self._session.save_facts(self._facts | game | now)
