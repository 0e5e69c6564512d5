"""Numba, set up for rules that give the same bits everywhere. It is imported only to make what the cache lacks."""

import pickle
from collections.abc import Callable, Iterable
from functools import cache
from itertools import starmap
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

from ceosim.engine.kernels import prefetching_code, tile_code  # noqa: F401 (each tells Numba how to compile a function)
from ceosim.engine.kernels.arguments import compiled_type
from ceosim.engine.kernels.machine_code import MachineCode

# Callers allocate, so compiled code needs no reference counting. There is no fastmath, which would change the bits.
_OPTIONS = {"_nrt": False, "boundscheck": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def start() -> None:
    """Have Numba tell LLVM of every function of its own that machine code may call."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()


def compile_kernel(
    function: Callable[..., Any], annotated: Iterable[tuple[object, object]], inlined: Iterable[Callable[..., Any]]
) -> MachineCode:
    """Compile a function for arguments like these, each given with its annotation. It may call the inlined ones."""
    with global_compiler_lock:
        for each in inlined:
            _register(each)
        signature = tuple(starmap(compiled_type, annotated))
        # Work on rows may be long, so the log is written meanwhile. Other work takes less than giving up the lock.
        takes_rows = any(isinstance(kind, numba.types.Array) for kind in signature)
        dispatcher = numba.njit(nogil=takes_rows, **_OPTIONS)(function)
        dispatcher.compile(signature)
        result = dispatcher.overloads[signature]
        module = result.library._final_module
        symbols = [*module.functions, *module.global_variables]
        return MachineCode(
            object_file=result.library._get_compiled_object(),
            entry=result.fndesc.llvm_cpython_wrapper_name,
            environment=result.fndesc.env_name,
            constants=pickle.dumps(list(result.environment.consts)),
            needs=[each.name for each in symbols if each.is_declaration and not each.name.startswith("llvm.")],
        )


@cache
def _register(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function.

    Numba's `register_jitable` would compile it again for each kind of caller, which takes a tenth longer in all.
    """
    dispatcher = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, named: Any) -> Any:
            if named:
                raise TypeError(f"give the arguments of {function.__name__} in order, without their names.")
            kinds = tuple(map(numba.types.unliteral, arguments))  # else each constant would get a version of its own
            dispatcher.compile(kinds)
            return dispatcher.overloads[kinds].signature

        def get_impl_key(self, signature: Any) -> Any:
            return dispatcher.get_overload(signature)

    infer_global(function, numba.types.Function(Call))
