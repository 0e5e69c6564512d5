"""`world.nmdb`, which is a session's run as one file, and the receipt that tells it from a copy put in its place."""

import json
import shutil
from itertools import count
from pathlib import Path
from typing import Any

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import write_whole
from ceosim.replays.run.run import Run
from ceosim.replays.run.single_file import export_run, exported_chain, import_run


class WorldFile:
    """A session's `world.nmdb`, beside the run from which it is exported."""

    def __init__(self, session_folder: Path) -> None:
        self._session_folder = session_folder
        self.run_folder = session_folder / "run"
        self._world = session_folder / "world.nmdb"
        self._receipt_file = self.run_folder / "exported.json"
        try:
            self._receipt: dict[str, Any] = json.loads(self._receipt_file.read_bytes())
        except (OSError, ValueError):
            self._receipt = {}
        # In a copy of the whole session every file looks new, and the run may be ahead of its export.
        moved = self._receipt and self._receipt["folder"] != self.run_folder.stat().st_ino
        if moved and exported_chain(self._world) == self._receipt["chain"]:
            self._sign(self._receipt["chain"])

    @property
    def is_held(self) -> bool:
        """Whether a harness's server has the session, or had it and was killed. A copy put back then has no effect."""
        return bool(self._receipt.get("held"))

    def mark_held(self, held: bool) -> None:
        """Record on disk whether a harness's server has the session."""
        self._write_receipt(held=held)

    def is_put_back(self) -> bool:
        """Whether another file stands in the place of the latest export.

        The change time is left out: chmod moves it, and must not take a game back to an export that is weeks old.
        """
        stamp = stamp_of(self._world)
        return stamp is not None and stamp[:-1] != self._receipt.get("stamp", [])[:-1]

    def is_untouched(self) -> bool:
        """Whether the latest export is there, just as it was written."""
        stamp = stamp_of(self._world)
        return stamp is not None and stamp == self._receipt.get("stamp")

    def export(self, run: Run) -> None:
        """Bring the file up to date with the run, in place of whatever is there."""
        chain = run.log.head.chain.hex()
        if chain != self._receipt.get("chain") or not self.is_untouched():
            if self._world.is_symlink() or not self._world.is_file():
                remove(self._world)  # a link that the player left could lead the write anywhere
            export_run(self.run_folder, self._world)
            self._sign(chain)

    def restore(self, displaced: Run | None) -> None:
        """Make the file the session's run. The displaced run is closed, and kept if the file lacks any of it."""
        incoming = self._session_folder / "restoring"
        remove(incoming)
        try:
            import_run(self._world, incoming)
        except (Refused, OSError) as error:
            raise Refused(f"world.nmdb cannot be restored: {error} Put a sound copy there, or delete it.") from None
        with Run.open(incoming, writable=False) as copy:
            chain = copy.log.head.chain.hex()
            loses_nothing = displaced is not None and _begins_with(copy, displaced)
        if displaced:
            displaced.close()
        if self.run_folder.exists():
            names = (self._session_folder / f"replaced-{number}" for number in count(1))
            set_aside = self.run_folder.rename(next(name for name in names if not name.exists()))
            if loses_nothing:
                remove(set_aside)
        incoming.rename(self.run_folder)
        self._sign(chain)

    def remove_drafts(self) -> None:
        """Remove the half-written exports of a server that was killed."""
        for draft in self._session_folder.glob(".*.draft*"):
            remove(draft)

    def _sign(self, chain: str) -> None:
        self._write_receipt(stamp=stamp_of(self._world), chain=chain)

    def _write_receipt(self, **changes: object) -> None:
        self._receipt = {"chain": None} | self._receipt | changes | {"folder": self.run_folder.stat().st_ino}
        write_whole(self._receipt_file, json.dumps(self._receipt).encode())


def stamp_of(file: Path) -> list[int] | None:
    """What changes when a file is written to or replaced, with its change time last. None if there is no file."""
    try:
        stat = file.stat()
    except OSError:
        return None
    return [stat.st_size, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns]


def remove(path: Path) -> None:
    """Remove a file, a link or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _begins_with(run: Run, other: Run) -> bool:
    last = other.log.head
    return last.position <= run.log.head.position and run.log.entry(last.position).chain == last.chain
