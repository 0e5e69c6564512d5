"""The app's folder, and the runs in it. Nothing else in the app makes a path or opens a run."""

import asyncio
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from ceosim.api import DamagedLog, Refused, Simulation, list_runs
from ceosim.api.app.kept_reader import KeptReader
from ceosim.api.app.work import off_loop
from ceosim.api.results import ListedRun, QueryResult, RunInfo

T = TypeVar("T")

SEALED = "This is a scored game, so it shows only what its player may see until it ends."

_LOG_FILE = "log.sqlite"
_MOST_KEPT_OPEN = 8
_MOST_LEVELS = 4  # as deep as `list_runs` looks
_LONGEST_NEW_NAME = 80


class Folder:
    """The folder of runs. A run's name is its path inside it, with `/` between the levels."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if self.root.exists() and not self.root.is_dir():
            raise Refused(f"{root} is not a folder.")
        if (self.root / _LOG_FILE).exists():
            raise Refused(f"{root} is a run. Give the folder that holds it.")
        self._runs: dict[str, SavedRun] = {}  # the one that was last asked for comes last

    def path(self, name: str) -> Path:
        """Where the run of this name is."""
        path = self._inside(name)
        with suppress(OSError):
            if any(file.is_symlink() for file in path.iterdir()):
                raise Refused(f"{name} holds a symbolic link, which the app does not follow.")
            if (path / _LOG_FILE).is_file():
                return path
        raise Refused(f"there is no run named {name:.200} in this folder.")

    def new_path(self, name: str) -> Path:
        """Where a new run of this name would be. The name must be free."""
        if not re.fullmatch(r"\w[\w .,+=@()-]*(?<![ .])", name) or len(name.encode()) > _LONGEST_NEW_NAME:
            allowed = f"1 to {_LONGEST_NEW_NAME} letters, digits, spaces and dashes"
            raise Refused(f"a name has {allowed}, and no slash.").about("name")
        if (path := self._inside(name)).exists():
            raise Refused(f"there is a run named {name} already. Choose another name.").about("name")
        return path

    def free_name(self, wish: str) -> str:
        """A name like the wish that `new_path` takes, numbered if need be."""
        stem = re.sub(r"[^\w.]+", "-", wish).encode()[: _LONGEST_NEW_NAME - 8].decode(errors="ignore")
        stem = stem.strip("-.") or "game"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not ((self.root / name).exists() or (self.root / name).is_symlink()))

    async def run(self, name: str) -> "SavedRun":
        """The run of this name, with its `info` up to date. Every page and tab gets the same object."""
        self.path(name)
        run = self._runs[name] = self._runs.pop(name) if name in self._runs else SavedRun(self, name)
        for idle in list(self._runs.values())[:-_MOST_KEPT_OPEN]:
            idle.rest()
        await run.read(lambda _: None)
        return run

    async def listing(self) -> list[ListedRun]:
        """Every run, with any damage that has come to light in using it."""
        listed = await off_loop(lambda: list_runs(self.root) if self.root.exists() else [])
        damage = {name: run.damage for name, run in self._runs.items()}
        for row in listed:
            cause = self.without_root(row["damage"] or damage.get(row["name"]))
            if (name := _sendable(row["name"])) != row["name"]:
                cause = "its name is not valid Unicode. Rename its folder."
            row["name"], row["damage"] = name, cause and _sendable(cause)
            row["parent"] = row["parent"] and _sendable(row["parent"])
        return listed

    def without_root(self, message: str | None) -> str | None:
        """A message in which runs go by their names."""
        return message and message.replace(f"{self.root}/", "")

    def explained(self, refusal: Exception) -> str:
        """A refusal's cause in the same form, with what to do about damage."""
        advice = " The command ceosim recover saves the days that are intact." * isinstance(refusal, DamagedLog)
        return f"{self.without_root(str(refusal))}{advice}"

    def close(self) -> None:
        """Let go of every run that is not in use."""
        for run in self._runs.values():
            run.rest()

    def _inside(self, name: str) -> Path:
        parts = name.split("/")
        if len(parts) <= _MOST_LEVELS and not PureWindowsPath(name).anchor and {"", ".", ".."}.isdisjoint(parts):
            with suppress(OSError, ValueError, RuntimeError):
                if (path := self.root.joinpath(*parts)).resolve() == path:  # so no level of it is a link
                    return path
        raise Refused(f"{name!r:.200} is not the name of a run inside this folder.")


def _sendable(words: str) -> str:
    """Text from the file system, with any bytes that are no characters spelt out."""
    return words.encode(errors="backslashreplace").decode()


class SavedRun:
    """One run of the folder. Each method runs a function of a `Simulation` in a thread, and returns its result.

    `info` is where the run stood when it was last read, and `version` goes up whenever it is seen to have changed.
    """

    info: RunInfo

    def __init__(self, folder: Folder, name: str) -> None:
        self.folder, self.name, self.version = folder, name, 0
        # Queries have a reader apart, so that a slow one holds up no page.
        self._pages, self._queries = (KeptReader(self._open_to_read, self._file) for _ in range(2))
        self._writing = threading.Lock()
        self._damage: tuple[str, tuple[int, int]] | None = None
        self._remembered: dict[object, tuple[int, asyncio.Task[Any]]] = {}

    @property
    def damage(self) -> str | None:
        """The damage that was met in this run, unless its log has been replaced since."""
        return self._damage[0] if self._damage and self._damage[1] == self._stamp() else None

    async def read(self, look: Callable[[Simulation], T]) -> T:
        """Look at the run as it stands, through the reader that all pages share. It is for what a player may see."""

        def read() -> T:
            with self._noting_damage(), self._pages.use() as sim:
                if self.version != self._pages.changes:
                    self.info = sim.info()
                    self.version = self._pages.changes
                return look(sim)

        return await off_loop(read)

    async def query(self, sql: str, day: int | None = None) -> QueryResult:
        """The answer to a query, now or as the player met a day."""

        def query() -> QueryResult:
            with self._noting_damage(), self._queries.use() as sim:
                return sim.query(sql, day=day)

        return await off_loop(query)

    async def study(self, look: Callable[[Simulation], T], *, saves: bool = False) -> T:
        """Look at what is hidden, or ask what if, through a reader of its own. A sealed game refuses.

        Work that `saves` a new run is waited for when the app stops.
        """

        def study() -> T:
            with self._noting_damage(), self._open_to_read() as sim:
                if sim.info()["sealed"]:
                    raise Refused(SEALED)
                return look(sim)

        return await off_loop(study, must_finish=saves)

    async def write(self, change: Callable[[Simulation], T]) -> T:
        """Change the run, which has this writer for just that long. The app's own writers wait their turn."""

        def write() -> T:
            with self._writing, self._noting_damage(), Simulation.open(self.folder.path(self.name)) as sim:
                return change(sim)

        return await off_loop(write, must_finish=True)

    async def remembered(
        self, look: Callable[[Simulation], T], version: int | None = None, *, hidden: bool = False
    ) -> T:
        """What `read` gives, or `study` for what is `hidden`, worked out once for all pages.

        It is of the run as it stands, or else of a `version` or any later one.
        """
        version = await self.refresh() if version is None else version
        if self._remembered.get(look, (0,))[0] < version:
            self._remembered[look] = self.version, asyncio.create_task(self.study(look) if hidden else self.read(look))
        try:
            result: T = await asyncio.shield(self._remembered[look][1])
        except Refused:
            self._remembered.pop(look, None)
            raise
        return result

    async def refresh(self) -> int:
        """Bring `info` up to date, and return the `version`."""
        return await self.read(lambda _: self.version)

    def rest(self) -> None:
        """Let go of the readers that are not in use, and of what is remembered."""
        self._pages.rest()
        self._queries.rest()
        self._remembered.clear()

    def _open_to_read(self) -> Simulation:
        return Simulation.open(self.folder.path(self.name), read_only=True, cache=False)

    def _file(self) -> int:
        return self._stamp()[0]

    def _stamp(self) -> tuple[int, int]:
        """Which file the log is, and when it last changed."""
        try:
            status = (self.folder.root / self.name / _LOG_FILE).lstat()
        except OSError:
            return 0, 0
        return status.st_ino, status.st_mtime_ns

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            yield
        except DamagedLog as damage:
            self._damage = str(damage), self._stamp()
            raise
