"""What a kernel's machine code depends on in the rules: the code that it reaches, and the types of its arguments."""

import dis
import enum
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import xxhash

from ceosim.engine.kernels.records import Record

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_NAMES_IN_ONE_BYTE = 128


@cache
def fingerprint(function: Any) -> str:
    """A hash of a function's code, and of every function and constant that it reaches."""
    code = function.__code__
    # Stored machine code names the modules that it came from, in its symbols and its errors.
    parts = [function.__module__, _described(code), function.__defaults__]
    for name in dict.fromkeys(_global_names(code)):
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType):
            parts.append(fingerprint(value))
        elif isinstance(value, np.ndarray):
            parts.append(xxhash.xxh3_128_hexdigest(value.tobytes()))
        elif isinstance(value, enum.EnumType):
            parts.append(value.__members__)
        elif isinstance(value, int | float | tuple | np.number):
            parts.append(value)
    return xxhash.xxh3_128_hexdigest(repr(parts).encode())


def _described(code: CodeType) -> tuple[object, ...]:
    """Nested code is spelled out, since its own repr has an address that differs from run to run."""
    constants = [_described(value) if isinstance(value, CodeType) else value for value in code.co_consts]
    return code.co_code, constants, code.co_names


def _global_names(code: CodeType) -> list[str]:
    """`dis` takes longer than loading the machine code does, so it reads only code whose instructions can be long."""
    if len(code.co_names) > _NAMES_IN_ONE_BYTE:
        return [step.argval for step in dis.get_instructions(code) if step.opcode == _LOAD_GLOBAL]
    steps = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    return [code.co_names[argument >> 1] for operation, argument in steps if operation == _LOAD_GLOBAL]


def type_of_argument(value: object, annotation: object = None) -> object:
    """All that decides the type under which a kernel takes this argument, as plain data."""
    if isinstance(value, Record):
        return "record", _layout(value.dtype())
    if annotation is float:
        return "float"
    if isinstance(value, np.ndarray):
        flags = value.flags
        return _layout(value.dtype), value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    if isinstance(value, tuple):
        return type(value).__name__, getattr(value, "_fields", ()), [type_of_argument(item) for item in value]
    if isinstance(value, enum.Enum):
        return repr(type(value).__members__)
    return type(value).__name__, isinstance(value, int) and value.bit_length() > 63


@cache
def _layout(dtype: np.dtype[Any]) -> str:
    return repr((dtype.descr, dtype.isalignedstruct))
