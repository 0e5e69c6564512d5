"""Events and snapshots as MessagePack. Rows are stored as little-endian bytes beside a description of their columns."""

import ast
from collections.abc import Callable, Collection, Sequence
from functools import cache, reduce
from operator import or_
from typing import Any, Generic, TypeVar, cast

import msgspec
import numpy as np

from ceosim.engine.errors import DamagedLog

T = TypeVar("T")
E = TypeVar("E", bound=msgspec.Struct)


@cache
def _layout(dtype: np.dtype[Any]) -> str:
    return repr(dtype.descr).replace(" ", "")


def _store_rows(rows: Any) -> tuple[str, bytes]:
    return _layout(rows.dtype), rows.tobytes()


def _load_rows(rows_type: Any, stored: Any) -> Any:
    layout, data = stored
    dtype = rows_type.__args__[0].dtype()
    if layout == _layout(dtype):
        return np.frombuffer(bytearray(data), dtype)
    from numpy.lib.recfunctions import require_fields

    # Rows of another version keep the columns that both have; new columns read as zero.
    return require_fields(np.frombuffer(data, ast.literal_eval(layout)), dtype)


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
        return [event for event in _decode(self._decoders[only], payload) if not isinstance(event, _Skipped)]

    def _build_decoder(self, wanted: Collection[type[E]]) -> msgspec.msgpack.Decoder[Any]:
        union: Any = reduce(or_, [kind if kind in wanted else _stand_in(kind) for kind in self._kinds])
        return msgspec.msgpack.Decoder(list[union], dec_hook=_load_rows)


@cache
def _stand_in(kind: type[msgspec.Struct]) -> type[msgspec.Struct]:
    return msgspec.defstruct(kind.__name__, [], bases=(_Skipped,), tag=kind.__struct_config__.tag)
