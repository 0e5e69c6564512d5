"""Fixed-layout records that Python and compiled rules read by the same names, in the same memory."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Self, TypeVar, cast, get_args, get_origin, overload

import msgspec
import numpy as np
from numpy.typing import NDArray

Byte = Annotated[int, ctypes.c_uint8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
Float32 = Annotated[float, ctypes.c_float]
Indexes = NDArray[np.uint32]  # unsigned, so that compiled code need not test for an index from the end

_SLAB_BYTES = 64_000
_CUT_UP_TO_BYTES = 16_000
_BYTE = np.dtype(np.uint8)
_PLAIN_TYPES: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}

_NO_SLAB: tuple[Any, int] = (), 0
_slabs: dict[type, tuple[Any, int]] = {}  # each kind's latest, and the first of its rows that is not yet taken

R = TypeVar("R", bound="Record")
S = TypeVar("S", bound=msgspec.Struct)

if TYPE_CHECKING:

    class Rows(Generic[R]):
        """A NumPy array of records. A row has attributes only in compiled code; in Python use `R.each` or `R.at`."""

        @overload
        def __getitem__(self, row: int) -> R: ...
        @overload
        def __getitem__(self, column: str | list[str]) -> NDArray[Any]: ...
        @overload
        def __getitem__(self, rows: slice | NDArray[Any]) -> Self: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, row: int, record: R) -> None: ...
        def __iter__(self) -> Iterator[R]: ...
        def __len__(self) -> int: ...
        def __getattr__(self, name: str) -> Any: ...

    _Layout = type
    _Structure = object
else:
    Rows = np.ndarray
    _Structure = ctypes.Structure

    class _Layout(type(ctypes.Structure)):
        def __new__(cls, name, bases, namespace):
            return super().__new__(cls, name, bases, {**namespace, "_pack_": 1, "_layout_": "ms"})

        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if cls.__annotations__:
                cls._fields_ = [(field, _c_type(hint)) for field, hint in cls.__annotations__.items()]
                cls._dtype = np.dtype([(field, _numpy_type(c_type)) for field, c_type in cls._fields_])


class Record(_Structure, metaclass=_Layout):
    """A fixed layout of numbers, as a struct is in C.

    Declare fields by annotation; `Annotated[list[float], 3]` is an array of three. All start at zero.
    There is no padding, so equal records have equal bytes.
    """

    if TYPE_CHECKING:
        _dtype: ClassVar[np.dtype[np.void]]

        def __init__(self, *values: Any, **named: Any) -> None: ...
        def __bytes__(self) -> bytes: ...

    @classmethod
    def dtype(cls) -> np.dtype[np.void]:
        """The layout as NumPy knows it."""
        return cls._dtype

    @classmethod
    def rows(cls, count: int) -> "Rows[Self]":
        """An array of so many blank records.

        NumPy takes ten times as long to make an array of records as to slice one, so short ones are cut from a slab.
        """
        slab, start = _slabs.pop(cls, _NO_SLAB)  # while it is out, no other thread can cut the same rows
        if start + count >= len(slab):
            dtype = cls._dtype
            if count * dtype.itemsize > _CUT_UP_TO_BYTES:
                _slabs[cls] = slab, start
                return cast("Rows[Self]", np.zeros(count, dtype))
            slab, start = np.ndarray(_SLAB_BYTES // dtype.itemsize, dtype, bytearray(_SLAB_BYTES)), 0
        _slabs[cls] = slab, start + count
        return slab[start : start + count]  # type: ignore[no-any-return]

    @classmethod
    def scratch(cls, count: int) -> "Rows[Self]":
        """Rows that are not cleared, for a rule that writes every field of those it keeps."""
        dtype = cls._dtype
        rows: Any = np.empty(count, dtype) if count * dtype.itemsize > _CUT_UP_TO_BYTES else cls.rows(count)
        return rows  # type: ignore[no-any-return]

    @classmethod
    def join(cls, parts: "Sequence[Self | Rows[Self] | bytes | memoryview]") -> "Rows[Self]":
        """A copy of records, or of runs of rows, as one array."""
        return cast("Rows[Self]", np.frombuffer(bytearray().join(cast(Any, parts)), cls.dtype()))

    @classmethod
    def at(cls, rows: "Rows[Self]", row: int) -> Self:
        """A view of one row."""
        return cast(Self, cast(Any, cls).from_buffer(raw_bytes(rows), row * rows.itemsize))

    @classmethod
    def each(cls, rows: "Rows[Self]") -> list[Self]:
        """Views of all rows."""
        pointer: Any = ctypes.pointer(cast(Any, cls.at(rows, 0))) if len(rows) else []
        return cast("list[Self]", pointer[: len(rows)])


def raw_bytes(rows: "Rows[R]") -> memoryview:
    """The memory of some rows, without a copy."""
    return np.frombuffer(rows, _BYTE).data  # type: ignore[call-overload,no-any-return]


def mirror(struct: S) -> S:
    """The numbers in a struct as a record that compiled rules can read under the same names."""
    return cast(S, _mirror(struct)[1])


_mirror_classes: dict[type, Any] = {}


def _mirror(value: Any) -> tuple[Any, Any]:
    if type(value) in _PLAIN_TYPES:
        return _PLAIN_TYPES[type(value)], value
    if isinstance(value, tuple):
        items = [_mirror(item) for item in value]
        array_type = items[0][0] * len(items)
        return array_type, array_type(*(item for _, item in items))
    fields = {name: _mirror(item) for name, item in msgspec.structs.asdict(value).items() if not _has_no_number(item)}
    if type(value) not in _mirror_classes:
        hints = {name: Annotated[object, c_type] for name, (c_type, _) in fields.items()}
        _mirror_classes[type(value)] = _Layout(type(value).__name__, (Record,), {"__annotations__": hints})
    record_type = _mirror_classes[type(value)]
    return record_type, record_type(*(item for _, item in fields.values()))


def _has_no_number(value: object) -> bool:
    if type(value) in _PLAIN_TYPES:
        return False
    parts = msgspec.structs.astuple(value) if isinstance(value, msgspec.Struct) else value
    return isinstance(parts, str) or (isinstance(parts, tuple) and all(map(_has_no_number, parts)))


def _numpy_type(c_type: Any) -> Any:
    """What `np.dtype` makes of it, without working out the records inside it again."""
    if issubclass(c_type, ctypes.Array):
        return np.dtype((_numpy_type(c_type._type_), (c_type._length_,)))
    return c_type.dtype() if issubclass(c_type, Record) else np.dtype(c_type._type_)


def _c_type(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return _PLAIN_TYPES.get(hint, hint)
    base, detail = get_args(hint)
    return _c_type(get_args(base)[0]) * detail if get_origin(base) is list else detail
