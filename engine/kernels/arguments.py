"""How a kernel's arguments reach its machine code."""

from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import NativeValue, models, register_model, unbox

from ceosim.engine.kernels.records import Record

_MEMORY, _LENGTH = 0, 2  # the places of these words in Python's Py_buffer


class _RecordInPlace(types.Record):
    """One of our records, which a kernel reads and writes where it lies."""

    def __repr__(self) -> str:
        # Numba describes the arguments before each of its passes, and a scenario's full description is very long.
        return f"Record({', '.join(self.fields)})"


register_model(_RecordInPlace)(models.RecordModel)


def compiled_type(value: object, annotation: object) -> Any:
    """The Numba type under which a kernel takes this argument."""
    if isinstance(value, Record):
        plain = numba.from_dtype(value.dtype())
        return _RecordInPlace([(name, field._asdict()) for name, field in plain.fields.items()], plain.size, False)
    return types.float64 if annotation is float else numba.typeof(value)


def borrow_record(kind: Any, record: Any, unboxing: Any) -> Any:
    """Write the machine code that hands a record to a kernel: the address of its memory, with no copy.

    Numba's own way takes only NumPy's records, and ours are ctypes structures. This runs while a kernel is compiled.
    Each call on `builder` or `python` adds LLVM instructions, which at run time ask the record for its buffer, read the
    address and length from that, and raise TypeError if the length is not the one compiled for.
    """
    builder, python = unboxing.builder, unboxing.pyapi
    buffer = python.alloca_buffer()
    python.get_buffer(record, buffer)  # a failure leaves the length at 0
    words = builder.bitcast(buffer, cgutils.intp_t.as_pointer())
    memory, length = (builder.load(cgutils.gep(builder, words, place)) for place in (_MEMORY, _LENGTH))
    python.release_buffer(buffer)  # the caller keeps the record alive, and a record cannot move
    is_error = builder.icmp_signed("!=", length, length.type(kind.size))
    with builder.if_then(is_error, likely=False):
        python.err_set_string("PyExc_TypeError", "a kernel was given a record of another size than at first")
    return NativeValue(builder.inttoptr(memory, unboxing.context.get_value_type(kind)), is_error=is_error)


unbox(_RecordInPlace)(borrow_record)
