"""Events and snapshots as MessagePack. Rows are stored as little-endian bytes beside a description of their columns."""

import ast
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from functools import cache, reduce
from itertools import compress
from operator import or_
from typing import Any, Generic, TypeVar, cast

import msgspec
import numpy as np

from ceosim.engine.errors import DamagedLog

T = TypeVar("T")
E = TypeVar("E", bound=msgspec.Struct)

_TRANSPOSE_FROM_ROWS = 256


@cache
def _layout(dtype: np.dtype[Any]) -> str:
    return repr(dtype.descr).replace(" ", "")


def _store_rows(rows: Any) -> tuple[object, ...]:
    if len(rows) < _TRANSPOSE_FROM_ROWS:
        return _layout(rows.dtype), rows.tobytes()
    # A column's bytes are much alike, so side by side they compress faster and smaller.
    return _layout(rows.dtype), np.frombuffer(rows, np.uint8).reshape(len(rows), -1).T.ravel().data, len(rows)


def _load_rows(rows_type: Any, stored: Any) -> Any:
    layout, data, *count = stored
    memory = np.frombuffer(data, np.uint8).reshape(-1, *count).T.flatten() if count else bytearray(memoryview(data))
    dtype = rows_type.__args__[0].dtype()
    is_current = layout == _layout(dtype)
    rows = np.frombuffer(memory, dtype if is_current else ast.literal_eval(layout))
    if count and count != [len(rows)]:
        raise ValueError(f"{len(rows)} rows are stored as {count}")
    if is_current:
        return rows
    from numpy.lib.recfunctions import require_fields

    # Rows of another version keep the columns that both have; new columns read as zero.
    return require_fields(rows, dtype)


encode: Callable[[object], bytes] = msgspec.msgpack.Encoder(enc_hook=_store_rows).encode


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_load_rows)


def decode(payload: bytes, kind: type[T]) -> T:
    return cast(T, _decode(_decoder(cast(Any, kind)), payload))


def _decode(decoder: msgspec.msgpack.Decoder[Any], payload: bytes) -> Any:
    try:
        return decoder.decode(payload)
    except (msgspec.DecodeError, SyntaxError) as error:
        raise DamagedLog(f"the log holds something that this version of ceosim cannot read: {error}") from error


def of_kinds(kinds: Set[type], events: Sequence[T]) -> Iterator[T]:
    return compress(events, map(kinds.__contains__, map(type, events)))


class _Skipped(msgspec.Struct, tag_field="event"):
    pass


class EventReader(Generic[E]):
    """Decodes lists of events, which are structs tagged in the field `event`."""

    def __init__(self, kinds: Sequence[type[E]]) -> None:
        self._kinds = kinds
        self._decoders: dict[frozenset[type[E]] | None, msgspec.msgpack.Decoder[Any]] = {}

    def read(self, payload: bytes, only: frozenset[type[E]] | None = None) -> list[E]:
        """With `only`, the other kinds are passed over without being built."""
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
