"""`world.nmdb` is an export of a session's run, and a copy that is put back in its place becomes the run."""

import json
import shutil
from itertools import count
from pathlib import Path

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import write_whole
from ceosim.replays.run.run import Run
from ceosim.replays.run.single_file import export_run, exported_chain, import_run


class WorldFile:
    def __init__(self, folder: Path, *, kept_current: bool = False) -> None:
        self._kept_current = kept_current
        self._folder = folder
        self.run = folder / "run"
        self._world = folder / "world.nmdb"
        self._receipt_file = self.run / "exported.json"
        try:
            self._receipt = json.loads(self._receipt_file.read_bytes())
        except (OSError, ValueError):
            self._receipt = {}
        # In a copy of the whole session every file looks new, and the run may be ahead of its export.
        moved = self._receipt and self._receipt["folder"] != self.run.stat().st_ino
        if moved and exported_chain(self._world) == self._receipt["chain"]:
            self._sign(self._receipt["chain"])

    def is_put_back(self) -> bool:
        """Only the change time shows that the latest export was copied back with its dates.

        But chmod moves that too, and must not take a game back to an export that is weeks old.
        """
        stamp, compared = self._stamp(), slice(None if self._kept_current else -1)
        return stamp is not None and stamp[compared] != self._receipt.get("stamp", [])[compared]

    def export(self, run: Run) -> None:
        chain = run.log.head.chain.hex()
        if not self.is_put_back() and (chain != self._receipt.get("chain") or not self._world.exists()):
            export_run(self.run, self._world)
            self._sign(chain)

    def restore(self, displaced: Run | None) -> None:
        """Closes the displaced run, and sets it aside if it has anything that the copy lacks."""
        incoming = self._folder / "restoring"
        shutil.rmtree(incoming, ignore_errors=True)
        try:
            import_run(self._world, incoming)
        except (Refused, OSError) as error:
            raise Refused(f"world.nmdb cannot be restored: {error} Put a sound copy there, or delete it.") from None
        with Run.open(incoming, writable=False) as copy:
            head = copy.log.head
            if displaced:
                last = displaced.log.head
                contained = last.position <= head.position and copy.log.entry(last.position).chain == last.chain
                displaced.close()
                spare = next(path for n in count(1) if not (path := self._folder / f"replaced-{n}").exists())
                self.run.rename(spare)
                if contained:
                    shutil.rmtree(spare)
        incoming.rename(self.run)
        self._sign(head.chain.hex())

    def _stamp(self) -> list[int] | None:
        try:
            stat = self._world.stat()
        except FileNotFoundError:
            return None
        return [stat.st_size, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns]

    def _sign(self, chain: str) -> None:
        self._receipt = {"stamp": self._stamp(), "chain": chain, "folder": self.run.stat().st_ino}
        write_whole(self._receipt_file, json.dumps(self._receipt).encode())
