"""MEMORY.md, and a game that keeps each version of it in the log."""

import os
import stat
from pathlib import Path

from ceosim.api.episodes.settings import MAX_MEMORY_CHARACTERS
from ceosim.api.server.game import ServedGame
from ceosim.domain.command import Data
from ceosim.domain.notes.episode import MemorySaved
from ceosim.engine.store.log import Kind
from ceosim.replays.reading.episode import memories
from ceosim.replays.run.retries import STEP_TOOLS, Answer
from ceosim.replays.run.run import Run

MEMORY_FILE = "MEMORY.md"


class RememberingGame(ServedGame):
    """A served game that logs each version of the model's memory."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        versions = memories(run.history)
        self.memory = versions[-1][1] if versions else ""
        self.memory_file: Path | None = None

    def remember(self, text: str) -> None:
        """Make this text the memory, and log it if it is new."""
        with self.locked() as run:
            if text != self.memory:
                run.record(Kind.NOTE, [MemorySaved(text)])
                self.memory = text

    def reread_memory(self) -> None:
        """Remember what the workspace's file now holds, if there is a workspace."""
        if self.memory_file:
            self.remember(_read_plain_file(self.memory_file))

    def send(self, tool: str, arguments: Data, request_id: str | None = None) -> Answer:
        if tool in STEP_TOOLS:  # one command may play several weeks, and a branch from any of them needs its memory
            self.reread_memory()
        return super().send(tool, arguments, request_id)


def _read_plain_file(path: Path) -> str:
    """A plain file's text, or none. Outside the sandbox a link could lead to any file, and a pipe never end."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return ""
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            return ""
        return os.read(descriptor, 4 * MAX_MEMORY_CHARACTERS).decode(errors="replace")[:MAX_MEMORY_CHARACTERS]
    finally:
        os.close(descriptor)
