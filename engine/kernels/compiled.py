"""Numba, set up for rules that give the same bits everywhere and are never served stale from its cache."""

import contextlib
import dis
import enum
import inspect
import logging
import sys
from collections.abc import Callable
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
import xxhash
from numba.core import caching
from numba.extending import register_jitable

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.kernels.arguments import borrow_record, compiled_type

F = TypeVar("F", bound=Callable[..., Any])

# Callers allocate, so compiled code needs no reference counting. There is no fastmath, which would change the bits.
_OPTIONS = {"_nrt": False, "boundscheck": True, "error_model": "numpy"}


def inlined(function: F) -> F:
    """Mark a plain function as one that kernels may call.

    Import it by name: the cache does not follow `module.name`.
    """
    return cast(F, register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def kernel(function: F) -> F:
    """A function that Python calls and that runs compiled, always with arguments of the same types and in order.

    Numba takes longer to choose a version by those types than most kernels take to run. So the first call chooses, and
    later calls go straight to the machine code.
    """

    def first_call(*arguments: object) -> object:
        dispatcher = numba.njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
        dispatcher._cache = _ContentCache(function)
        annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
        signature = tuple(starmap(compiled_type, zip(arguments, annotations, strict=True)))
        _point_at(entry, dispatcher.compile(signature), dispatcher)
        return entry(*arguments)

    entry: Any = partial(first_call)  # a partial can be pointed elsewhere, and calling it costs no Python frame
    return cast(F, entry)


def _point_at(entry: Any, machine_code: Callable[..., Any], dispatcher: object) -> None:
    """Make a partial call other code from now on, for everyone who has imported it, and keep its dispatcher alive.

    A partial's function is read-only, and can be replaced only through the method that unpickling uses. That takes the
    function, its arguments, its keywords and the partial's attributes.
    """
    entry.__setstate__((machine_code, (), None, {"dispatcher": dispatcher}))


@cache
def fingerprint(function: Any) -> str:
    """A hash of a function's code, and of every function and constant that it reaches."""
    code = function.__code__
    # Stored machine code names the modules that it came from, so it cannot be loaded once a function has moved.
    parts = [function.__module__, _described(code), function.__defaults__]
    for name in dict.fromkeys(step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"):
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


class _ContentCache(caching.NullCache):  # type: ignore[misc]
    """Numba's own cache watches only a kernel's file. This one files machine code under all that went into it."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(OSError):
            if stored := self._file(signature, context.codegen()).load("kernel"):
                return numba.core.compiler.CompileResult._rebuild(context, *stored)
        _announce_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):  # a folder that cannot be written costs only time
            _cache_folder().mkdir(parents=True, exist_ok=True)
            self._file(signature, result.codegen).save("kernel", result._reduce())

    def _file(self, signature: Any, codegen: Any) -> Any:
        code = fingerprint(self._function), fingerprint(borrow_record)
        inputs = code, signature, codegen.magic_tuple(), _OPTIONS, sys.version, np.__version__
        name = f"{self._function.__name__}-{xxhash.xxh3_64_hexdigest(repr((inputs, numba.__version__)).encode())}"
        return caching.IndexDataCacheFile(str(_cache_folder()), name, source_stamp=0)


def _cache_folder() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("ceosim")) / "kernels"


@cache
def _announce_compiling() -> None:
    log_diagnostic(
        "Compiling the rules for this machine. This happens once, and takes under a minute.", logging.WARNING
    )
