"""Numba, set up for rules that give the same bits everywhere and are never served stale from its cache."""

import dis
import enum
import inspect
import logging
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
import xxhash
from numba.core import caching, serialize
from numba.extending import register_jitable

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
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
        if numba.config.DISABLE_JIT:
            raise Refused("NUMBA_DISABLE_JIT is set, and ceosim's rules run only as compiled code. Unset it.")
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
        name = self._name(signature, context.codegen())
        # A spoilt pickle can raise anything, and spoilt machine code could crash or miscount, hence the checksum.
        with suppress(Exception):
            checksum, stored = _cache_file(name).load("kernel")
            if checksum == _checksum(name, stored):
                return numba.core.compiler.CompileResult._rebuild(context, *pickle.loads(stored))
        _announce_compiling(_cache_folder())
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        name, stored = self._name(signature, result.codegen), serialize.dumps(result._reduce())
        try:
            _cache_folder().mkdir(parents=True, exist_ok=True)
            _cache_file(name).flush()  # saving reads the index, which may be what was spoilt
            _cache_file(name).save("kernel", (_checksum(name, stored), stored))
        except OSError as error:
            _announce_not_kept(_cache_folder(), error.strerror)

    def _name(self, signature: Any, codegen: Any) -> str:
        code = fingerprint(self._function), fingerprint(borrow_record)
        inputs = code, signature, codegen.magic_tuple(), _OPTIONS, sys.version, np.__version__, numba.__version__
        return f"{self._function.__name__}-{xxhash.xxh3_64_hexdigest(repr(inputs).encode())}"


def _cache_file(name: str) -> Any:
    return caching.IndexDataCacheFile(str(_cache_folder()), name, source_stamp=0)


def _checksum(name: str, stored: bytes) -> bytes:
    """It covers the name, so that another kernel's file does not pass."""
    return xxhash.xxh3_128_digest(name.encode() + stored)


def _cache_folder() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("ceosim")) / "kernels"


@cache
def _announce_compiling(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        _announce_not_kept(folder, error.strerror)
    else:
        log_diagnostic(
            "Compiling the rules for this machine. This happens once, and takes under a minute.", logging.WARNING
        )


@cache
def _announce_not_kept(folder: Path, cause: str | None) -> None:
    log_diagnostic(
        f"The compiled rules cannot be kept in {folder} ({cause}), so every start compiles them, for up to a minute. "
        "Set NUMBA_CACHE_DIR to a folder that can be written.",
        logging.WARNING,
    )
