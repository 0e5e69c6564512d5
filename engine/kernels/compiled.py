"""Rules that run as machine code. Nothing of the compiler is imported until one of them is called."""

import gc
import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

import xxhash

from ceosim.engine.errors import Refused
from ceosim.engine.kernels.fingerprints import fingerprint, type_of_argument

F = TypeVar("F", bound=Callable[..., Any])

_inlined_functions: list[Callable[..., Any]] = []
_linked_functions: list[Callable[..., Any]] = []


def inlined(function: F) -> F:
    """Mark a plain function as one that kernels may call.

    Import it by name, as the cache does not follow `module.name`. Kernels give all its arguments, in order.
    """
    _inlined_functions.append(function)
    return function


def kernel(function: F) -> F:
    """A function that Python calls and that runs compiled, always with arguments of the same types and in order.

    Numba takes longer to choose a version by those types than most kernels take to run. So the first call chooses, and
    later calls go straight to the machine code.
    """

    def first_call(*arguments: object) -> object:
        _point_at(entry, _compiled(function, arguments))
        _linked_functions.append(function)
        return entry(*arguments)

    entry: Any = partial(first_call)  # a partial can be pointed elsewhere, and calling it costs no Python frame
    return cast(F, entry)


def has_linked_a_kernel() -> bool:
    """Whether this process has run compiled code, and so has paid for loading the linker."""
    return bool(_linked_functions)


def _compiled(function: Callable[..., Any], arguments: Sequence[object]) -> Callable[..., Any]:
    """A function's machine code for arguments like these: from the cache, or else from Numba."""
    from ceosim.engine.kernels import code_cache, machine_code

    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        raise Refused("NUMBA_DISABLE_JIT is set, and ceosim's rules run only as compiled code. Unset it.")
    annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    annotated = list(zip(arguments, annotations, strict=True))
    inputs = fingerprint(function), [type_of_argument(*each) for each in annotated], machine_code.toolchain()
    name = f"{function.__name__}-{xxhash.xxh3_64_hexdigest(repr(inputs).encode())}"
    code = code_cache.load(name)
    if code is None or not machine_code.can_link(code):
        with _collector_paused():
            from ceosim.engine.kernels import compiler

            compiler.start()
            if code is None:
                code_cache.save(name, code := compiler.compile_kernel(function, annotated, _inlined_functions))
    return machine_code.link(code, function.__name__)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A block without garbage collection, which would take an eighth of Numba's time and find little."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _point_at(entry: Any, machine_code: Callable[..., Any]) -> None:
    """Make a partial call other code from now on, for everyone who has imported it.

    A partial's function is read-only, and can be replaced only through the method that unpickling uses. That takes the
    function, its arguments, its keywords and the partial's attributes.
    """
    entry.__setstate__((machine_code, (), None, None))
