"""Events and snapshots as MessagePack. Rows are stored as little-endian bytes beside a description of their columns."""

import ast
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from functools import cache, reduce
from itertools import compress
from operator import or_
from typing import Any, Generic, NamedTuple, TypeVar, cast, get_args

import msgspec
import numpy as np

from ceosim.engine.errors import DamagedLog
from ceosim.engine.kernels.records import Record
from ceosim.engine.store.transposing import columns_of, rows_of

T = TypeVar("T")
E = TypeVar("E", bound=msgspec.Struct)

_TRANSPOSE_FROM_ROWS = 256
_PIECE_FROM_BYTES = 1 << 16  # from this length on, MessagePack opens bytes with `_LONG_BYTES` and four bytes of length
_LONG_BYTES = b"\xc6"


class _Layouts(dict[np.dtype[Any], str]):
    """The description of each type of row. Every array of every day asks, and a cached function is slower."""

    def __missing__(self, dtype: np.dtype[Any]) -> str:
        return self.setdefault(dtype, repr(dtype.descr).replace(" ", ""))


_layouts = _Layouts()


def _store_rows(rows: Any) -> tuple[object, ...]:
    if len(rows) < _TRANSPOSE_FROM_ROWS:
        return _layouts[rows.dtype], rows.tobytes()
    return _layouts[rows.dtype], columns_of(rows), len(rows)


def _rows_as_stored(stored: Any, likely: np.dtype[Any]) -> Any:
    layout, data, *count = stored
    memory = rows_of(data, *count) if count else bytearray(memoryview(data))
    rows = np.frombuffer(memory, likely if layout == _layouts[likely] else ast.literal_eval(layout))
    if count and count != [len(rows)]:
        raise ValueError(f"{len(rows)} rows are stored as {count}")
    return rows


def _with_columns(rows: Any, dtype: np.dtype[Any]) -> Any:
    """Rows of another layout keep the columns that both have, and the others read as zero."""
    if rows.dtype is dtype:
        return rows
    from numpy.lib.recfunctions import require_fields  # slow to import

    return require_fields(rows, dtype)


def _load_rows(rows_type: Any, stored: Any) -> Any:
    dtype = rows_type.__args__[0].dtype()
    return _with_columns(_rows_as_stored(stored, dtype), dtype)


encode: Callable[[object], bytes] = msgspec.msgpack.Encoder(enc_hook=_store_rows).encode


class Pieces(NamedTuple):
    """An encoding that is made as it is read, once. The value must stay as it is until then."""

    size: int
    parts: Iterator[bytes | memoryview]


def encode_in_pieces(value: object) -> Pieces:
    """The bytes of `encode`, never all in memory at once: fresh memory takes longer to get than to fill."""
    gap, left_out = os.urandom(16), []

    def store_or_leave_out(rows: Any) -> tuple[object, ...]:
        if len(rows) < _TRANSPOSE_FROM_ROWS or rows.nbytes < _PIECE_FROM_BYTES:
            return _store_rows(rows)
        left_out.append(rows)
        return _layouts[rows.dtype], msgspec.Raw(_LONG_BYTES + rows.nbytes.to_bytes(4) + gap), len(rows)

    first, *later = around = msgspec.msgpack.encode(value, enc_hook=store_or_leave_out).split(gap)

    def parts() -> Iterator[bytes | memoryview]:
        yield first
        for rows, following in zip(left_out, later, strict=True):
            yield columns_of(rows)
            yield following

    return Pieces(sum(map(len, around)) + sum(rows.nbytes for rows in left_out), parts())


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_load_rows)


def decode(payload: bytes | msgspec.Raw, kind: type[T]) -> T:
    """The value of some bytes. Raises `DamagedLog` unless they hold one of this type."""
    return cast(T, _decode(_decoder(cast(Any, kind)), payload))


def _decode(decoder: msgspec.msgpack.Decoder[Any], payload: bytes | msgspec.Raw) -> Any:
    try:
        return decoder.decode(payload)
    except (msgspec.DecodeError, SyntaxError) as error:
        raise DamagedLog(f"the log holds something that this version of ceosim cannot read: {error}") from error


class _RowsUnread(msgspec.Struct, array_like=True):
    layout: str
    data: memoryview


def size_of_rows(stored: msgspec.Raw) -> int:
    """The number of bytes in some stored rows, without reading them."""
    return len(decode(stored, _RowsUnread).data)


def is_as_stored(value: Any, stored: Any) -> bool:
    """Whether a value agrees with one that was decoded without types, in all that was stored of it.

    Fields and columns that were added after it was stored are left out of the comparison.
    """
    if encode(value) == encode(stored):
        return True
    if isinstance(value, np.ndarray):
        rows = _rows_as_stored(stored, value.dtype)
        return bool(_with_columns(value, rows.dtype).tobytes() == rows.tobytes())
    if isinstance(value, msgspec.Struct) and isinstance(stored, dict) and not value.__struct_config__.omit_defaults:
        return not fields_not_as_stored(value, stored)
    if isinstance(value, list | tuple) and isinstance(stored, list):
        return len(value) == len(stored) and all(map(is_as_stored, value, stored))
    return False


def fields_not_as_stored(value: msgspec.Struct, stored: Mapping[str, Any]) -> list[str]:
    """The stored fields of a struct that it disagrees with."""
    fields = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
    return [name for name, item in fields if name in stored and not is_as_stored(item, stored[name])]


def layout_of(hint: Any) -> object:
    """The names and types of all that a type holds, as plain data that is the same on every machine."""
    if isinstance(hint, type) and issubclass(hint, msgspec.Struct):
        return [(field.encode_name, layout_of(field.type)) for field in msgspec.structs.fields(hint)]
    if isinstance(hint, type) and issubclass(hint, Record):
        return _layouts[hint.dtype()]
    return [layout_of(inner) for inner in get_args(hint)] or getattr(hint, "__name__", repr(hint))


def of_kinds(kinds: Set[type], events: Sequence[T]) -> Iterator[T]:
    """The events of these kinds, picked out without a loop in Python."""
    return compress(events, map(kinds.__contains__, map(type, events)))


class _Skipped(msgspec.Struct, tag_field="event"):
    pass


class EventReader(Generic[E]):
    """Decodes lists of events, which are structs tagged in the field `event`."""

    def __init__(self, kinds: Sequence[type[E]]) -> None:
        self._kinds = kinds
        self._decoders: dict[frozenset[type[E]] | None, msgspec.msgpack.Decoder[Any]] = {}

    def read(self, payload: bytes, only: frozenset[type[E]] | None = None) -> list[E]:
        """The events of an entry. With `only`, the other kinds are passed over without being built."""
        if only not in self._decoders:
            self._decoders[only] = self._build_decoder(self._kinds if only is None else only)
        events: list[E] = _decode(self._decoders[only], payload)
        return events if only is None else list(of_kinds(only, events))

    def _build_decoder(self, wanted: Collection[type[E]]) -> msgspec.msgpack.Decoder[Any]:
        union: Any = reduce(or_, [kind if kind in wanted else _stand_in(kind) for kind in self._kinds])
        return msgspec.msgpack.Decoder(list[union], dec_hook=_load_rows)


@cache
def _stand_in(kind: type[msgspec.Struct]) -> type[msgspec.Struct]:
    return msgspec.defstruct(kind.__name__, [], bases=(_Skipped,), tag=kind.__struct_config__.tag)
