"""Records and structs as they were before they gained fields, so that a hash of them need not change as they grow."""

import ctypes
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from types import UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
import numpy as np

from ceosim.engine.kernels.records import Record

KeptFields = Mapping[str, Sequence[str]]  # by the name of a record or struct, in their original order
Narrow = Callable[[Any], Any]


def narrowing_of_records(kind: type[Record], kept: KeptFields) -> Narrow | None:
    """A function from the memory of such records to the bytes of their kept fields. None if that is all of them."""
    runs = _kept_bytes(kind, kept)
    if runs == [(0, kind.dtype().itemsize)]:
        return None
    names, formats = [f"run{index}" for index in range(len(runs))], [f"V{size}" for _, size in runs]
    offsets = [start for start, _ in runs]
    whole = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": kind.dtype().itemsize})
    packed = np.dtype({"names": names, "formats": formats})
    return lambda memory: np.frombuffer(memory, whole).astype(packed).view(np.uint8).data


def narrowing_of_struct(kind: type[msgspec.Struct], kept: KeptFields) -> Narrow | None:
    """A function from such a struct to one with only the kept fields, at every depth. None if that is all of them."""
    narrowed = _narrowed_type(kind, kept)
    return None if narrowed is Any else lambda value: msgspec.convert(value, narrowed, from_attributes=True)


def _kept_bytes(c_type: Any, kept: KeptFields) -> list[tuple[int, int]]:
    """Where each run of kept fields starts, and its size."""
    if issubclass(c_type, Record):
        types = dict(vars(c_type)["_fields_"])
        parts = [(getattr(c_type, name).offset, _kept_bytes(types[name], kept)) for name in kept[c_type.__name__]]
    elif length := getattr(c_type, "_length_", 0):
        item_size, item_runs = ctypes.sizeof(c_type._type_), _kept_bytes(c_type._type_, kept)
        parts = [(index * item_size, item_runs) for index in range(length)]
    else:
        return [(0, ctypes.sizeof(c_type))]
    return _joined((offset + start, size) for offset, runs in parts for start, size in runs)


def _joined(runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, size in runs:
        if joined and sum(joined[-1]) == start:
            joined[-1] = joined[-1][0], joined[-1][1] + size
        else:
            joined.append((start, size))
    return joined


def _narrowed_type(hint: Any, kept: KeptFields) -> Any:
    """`Any` where nothing inside has grown, which msgspec passes through untouched."""
    if isinstance(hint, type) and issubclass(hint, msgspec.Struct):
        return _narrowed_struct(hint, kept)
    inner = [_narrowed_type(argument, kept) for argument in get_args(hint)]
    if all(item is Any for item in inner):
        return Any
    if get_origin(hint) in (Union, UnionType):
        return reduce(
            operator.or_, (old if new is Any else new for old, new in zip(get_args(hint), inner, strict=True))
        )
    return get_origin(hint)[tuple(old if old is ... else new for old, new in zip(get_args(hint), inner, strict=True))]


def _narrowed_struct(kind: type[msgspec.Struct], kept: KeptFields) -> Any:
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    hints = {name: _narrowed_type(fields[name].type, kept) for name in kept[kind.__name__]}
    if len(hints) == len(fields) and all(hint is Any for hint in hints.values()):
        return Any
    declared = [(name, hint, _default_of(fields[name])) for name, hint in hints.items()]
    return msgspec.defstruct(kind.__name__, declared, kw_only=True, omit_defaults=kind.__struct_config__.omit_defaults)


def _default_of(field: msgspec.structs.FieldInfo) -> Any:
    has_factory = field.default_factory is not msgspec.NODEFAULT
    return msgspec.field(default_factory=field.default_factory) if has_factory else field.default
