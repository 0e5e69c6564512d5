"""A session in server mode, as the original's harness runs it.

The session's folder lies in the model's workspace. The original keeps its game in memory, so nothing that the model or
the harness does to those files changes a game that is being served. The same holds here.
"""

import sqlite3
from contextlib import suppress

from ceosim.api.client._operation.sessions import Session
from ceosim.api.server.session import SessionGame
from ceosim.api.server.world_file import remove, stamp_of
from ceosim.domain.command import Data
from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE, DiskLog
from ceosim.engine.store.log import Entry
from ceosim.replays.run.retries import Answer
from ceosim.replays.run.run import Run

# A harness asks for the status after each of its model's commands, and a few more times as it winds up.
_POLLS_OF_A_HARNESS_THAT_STOPS = 5


class HarnessGame(SessionGame):
    """A session whose files follow the game, and never the other way, until it is closed."""

    def __init__(self, session: Session) -> None:
        self._entries: list[Entry] = []  # the log, out of the player's reach
        self._log_stamps: list[list[int] | None] = []
        self._polls_since_horizon = 0
        self._plays_past_horizon = False
        super().__init__(session)

    def current_status(self) -> Data | None:
        """A harness may copy `world.nmdb` once it has the status, so files that were touched are put right first."""
        return self.status if self.is_busy or (self._files.is_untouched() and self._log_is_untouched()) else None

    def polled_status(self) -> Data:
        """A harness that counts on more days than the game has would call its model for ever, but for `timed_out`.

        One that stops by its own count must not record a time-out, so it is first given the chance to stop.
        """
        goes_on = self._plays_past_horizon or self._polls_since_horizon > _POLLS_OF_A_HARNESS_THAT_STOPS
        return super().polled_status() | {"timed_out": goes_on}

    def count_harness_poll(self) -> None:
        if self.status["outcome"] == "horizon":  # a harness sees bankruptcy in the cash
            self._polls_since_horizon += 1

    def send(self, tool: str, arguments: Data, request_id: str | None = None) -> Answer:
        answer = super().send(tool, arguments, request_id)
        if self._polls_since_horizon and self.ending_behind(answer):
            self._plays_past_horizon = True
        return answer

    def _take_over_files(self) -> None:
        super()._take_over_files()
        self._files.mark_held(True)
        self._files.export(self._run)
        self._after_use()

    def _before_use(self) -> None:
        if not self._log_is_untouched():
            self._write_run_again()
        if not self._files.is_untouched():
            with suppress(OSError, sqlite3.Error):  # play does not need the file, and the next request tries again
                self._files.export(self._run)
                self._save_facts("running")

    def _after_use(self) -> None:
        with suppress(Refused):  # the log was touched during the request, which the next one will find
            self._entries.extend(self._run.log.entries(len(self._entries)))
            self._log_stamps = self._stamp_log()

    def _after_step(self, tool: str, arguments: Data) -> None:
        self._files.export(self._run)
        super()._after_step(tool, arguments)

    def _log_is_untouched(self) -> bool:
        return self._stamp_log() == self._log_stamps

    def _stamp_log(self) -> list[list[int] | None]:
        """Without the change times, which SQLite moves when anyone opens the log to read it."""
        stamps = (stamp_of(self._files.run_folder / name) for name in (LOG_FILE, f"{LOG_FILE}-wal"))
        return [stamp and stamp[:-1] for stamp in stamps]

    def _write_run_again(self) -> None:
        log_diagnostic("the run's files were changed from outside, and are written again")
        self._run.close()
        remove(self._files.run_folder)
        self._adopt(Run(DiskLog.create(self._files.run_folder, self._entries, (), self._run.log.played_by)))
        self._files.mark_held(True)
        self._session.renew_announcement()
        self._save_facts("running")
        self._after_use()
