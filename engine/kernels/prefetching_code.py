"""The machine code of `in_turn`. Numba has no way of its own to prefetch, so this asks LLVM."""

import operator
from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from ceosim.engine.kernels.prefetching import in_turn

_BYTES_AHEAD = 2048
_CACHE_LINE_BYTES = 64
_FOR_READING_SOON = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to be read, kept in the nearest cache, and data
_PREFETCH = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])


def _type_of_call(context: Any) -> Any:
    return lambda rows, row: rows.dtype


def _write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Index as usual, and then prefetch a row's worth of memory further on. Past the array's end that does no harm."""
    record = context.get_function(operator.getitem, signature)(builder, arguments)
    start = builder.bitcast(record, cgutils.voidptr_t)
    prefetch = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], _PREFETCH)
    for offset in range(_BYTES_AHEAD, _BYTES_AHEAD + signature.return_type.size, _CACHE_LINE_BYTES):
        builder.call(prefetch, [builder.gep(start, [cgutils.intp_t(offset)]), *_FOR_READING_SOON])
    return record


type_callable(in_turn)(_type_of_call)
lower_builtin(in_turn, numba.types.Array, numba.types.Integer)(_write_code)
