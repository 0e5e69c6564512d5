"""The event log: a hash chain of entries that is only ever added to, with snapshots beside it."""

import io
import threading
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from enum import IntEnum
from typing import NamedTuple

import xxhash
import zstandard

from ceosim.engine.errors import DamagedLog
from ceosim.engine.store.codec import Pieces

_COMPRESS_FROM_BYTES = 16_384
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no MessagePack list or map begins this way
# Zstandard's levels. On a day's events, the quick one takes half the time, for a fifth more bytes.
_TIGHT, _QUICK = -3, -30


class Kind(IntEnum):
    """What an entry's events came from."""

    OPENING = 0
    DAY = 1
    COMMAND = 2
    STEP = 3  # a request to play up to some day
    CHANGE = 4  # an experimenter's change to the run or its world
    NOTE = 5  # something kept with the run that is no part of the game


class Entry(NamedTuple):
    """Events that were committed together."""

    position: int  # from 0
    day: int  # the last day played, once these events have happened
    kind: int
    chain: bytes  # a hash of this entry and, through the one before, of all before
    body: bytes

    @property
    def payload(self) -> bytes:
        """The encoded events, decompressed."""
        return _unpack(self.body)


class AlteredEntry(DamagedLog):
    """An entry does not fit the chain."""

    entry: Entry


class Snapshot(NamedTuple):
    """The state after the entry at `position`. It saves time and is no part of the chain."""

    position: int
    checksum: bytes
    body: bytes


def link(previous_chain: bytes, day: int, kind: int, body: bytes) -> bytes:
    """The next hash in the chain."""
    if len(body) < _COMPRESS_FROM_BYTES:  # copying so little is quicker than making a hasher
        return xxhash.xxh3_128_digest(b"%b%d,%d,%b" % (previous_chain, day, kind, body))
    hasher = xxhash.xxh3_128(b"%b%d,%d," % (previous_chain, day, kind))
    hasher.update(body)
    return hasher.digest()


def next_entry(head: Entry | None, day: int, kind: Kind, payload: bytes, level: int = _TIGHT) -> Entry:
    """The entry that would follow a head, or open a log. A long payload is compressed at this level."""
    body = payload if len(payload) < _COMPRESS_FROM_BYTES else _pack(payload, level)  # spares most entries a call
    position, previous_chain = (head.position + 1, head.chain) if head else (0, b"")
    return tuple.__new__(Entry, (position, day, kind, link(previous_chain, day, kind, body), body))  # spares a call


class _Compressing(threading.local):
    """A compressor or decompressor is quicker the second time, and serves only one thread."""

    def __init__(self) -> None:
        self.compressors = {level: zstandard.ZstdCompressor(level) for level in (_TIGHT, _QUICK)}
        self.decompressor = zstandard.ZstdDecompressor()


_this_thread = _Compressing()


def _pack(payload: bytes, level: int) -> bytes:
    if len(payload) < _COMPRESS_FROM_BYTES or payload.startswith(_ZSTD_MAGIC):
        return payload
    # zstandard's result keeps room for the whole payload for as long as it lives, and a copy does not.
    return bytes(memoryview(_this_thread.compressors[level].compress(payload)))


def packed(payload: Pieces) -> bytes:
    """A payload as the log stores it, compressed piece by piece. The log takes this in the payload's place."""
    if payload.size < _COMPRESS_FROM_BYTES:
        return b"".join(payload.parts)
    body = io.BytesIO()
    with zstandard.ZstdCompressor(_TIGHT).stream_writer(body, payload.size, closefd=False) as compressing:
        for part in payload.parts:
            compressing.write(part)
    return body.getvalue()


def _unpack(body: bytes) -> bytes:
    try:
        return _this_thread.decompressor.decompress(body) if body.startswith(_ZSTD_MAGIC) else body
    except zstandard.ZstdError as error:
        raise DamagedLog(f"the log holds an entry that cannot be unpacked: {error}") from error


class EventLog(ABC):
    """The entries of one run, wherever they are kept."""

    head: Entry  # the newest entry; a log is never empty
    played_by: str | None  # a hash of code that is known to play these entries as they stand
    snapshot_bytes_in_memory = 0
    _entry_level = _QUICK

    def append(self, day: int, kind: Kind, payload: bytes, *, durable: bool = True) -> None:
        """Add an entry, whole or not at all. A durable one, and all before it, survive a loss of power."""
        entry = next_entry(self.head, day, kind, payload, self._entry_level)
        self._store(entry, durable)
        self.head = entry

    def batching(self) -> AbstractContextManager[None]:
        """A block in which entries may wait a moment, to be stored together. A durable one ends the wait.

        They cannot be read until the block ends. If storing fails, all that waited are lost, though the head has moved.
        """
        return nullcontext()

    def save_snapshot(self, payload: bytes) -> None:
        """Keep the state as of the head."""
        body = _pack(payload, _TIGHT)
        self._store_snapshot(Snapshot(self.head.position, link(self.head.chain, 0, 0, body), body))

    def sound_snapshots(self, through: int) -> Iterator[tuple[int, bytes]]:
        """The position and payload of each undamaged snapshot at or before a position, newest first."""
        for snapshot in self.snapshots(through):
            if snapshot.checksum == link(self.entry(snapshot.position).chain, 0, 0, snapshot.body):
                yield snapshot.position, _unpack(snapshot.body)

    def entry(self, position: int) -> Entry:
        """The entry at a position."""
        return next(self.entries(position, position))

    def entries_of(self, kinds: Collection[Kind], first: int = 0, last: int | None = None) -> Iterator[Entry]:
        """Those of `entries` that are of some kinds. The others need not be read."""
        return (entry for entry in self.entries(first, last) if entry.kind in kinds)

    def player(self) -> str | None:
        """The name of whoever last played, if the log keeps one. It is a label, and no part of the chain."""
        return None

    @abstractmethod
    def entries(self, first: int = 0, last: int | None = None) -> Iterator[Entry]:
        """Entries from `first` to `last`, both included; by default up to the head."""

    @abstractmethod
    def first_position(self, day: int) -> int:
        """Where the entry that closed this day stands, or one past the head if it is yet to be played."""

    @abstractmethod
    def last_position(self, kinds: Iterable[Kind], through: int) -> int | None:
        """Where the newest entry of these kinds stands, at or before a position."""

    @abstractmethod
    def snapshots(self, through: int) -> Iterator[Snapshot]:
        """The snapshots at or before a position, newest first."""

    @abstractmethod
    def close(self) -> None:
        """Let go of files and locks."""

    @abstractmethod
    def _store(self, entry: Entry, durable: bool) -> None: ...

    @abstractmethod
    def _store_snapshot(self, snapshot: Snapshot) -> None: ...


class MemoryLog(EventLog):
    """A log in memory. Its copies share their entries' bytes."""

    _entry_level = _TIGHT  # memory is scarcer than disk

    def __init__(
        self, entries: Iterable[Entry], snapshots: Iterable[Snapshot] = (), played_by: str | None = None
    ) -> None:
        self.played_by = played_by
        self._entries = list(entries)
        self._snapshots = sorted(snapshots)
        self.head = self._entries[-1]

    def entries(self, first: int = 0, last: int | None = None) -> Iterator[Entry]:
        return iter(self._entries[first : None if last is None else last + 1])

    def first_position(self, day: int) -> int:
        return bisect_left(self._entries, day, key=lambda entry: entry.day)

    def last_position(self, kinds: Iterable[Kind], through: int) -> int | None:
        wanted = set(kinds)
        return next((at for at in range(through, -1, -1) if self._entries[at].kind in wanted), None)

    def snapshots(self, through: int) -> Iterator[Snapshot]:
        return (snapshot for snapshot in reversed(self._snapshots) if snapshot.position <= through)

    def close(self) -> None:
        pass

    def _store(self, entry: Entry, durable: bool) -> None:
        self._entries.append(entry)

    def _store_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)
        self.snapshot_bytes_in_memory += len(snapshot.body)
