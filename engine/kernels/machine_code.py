"""Running a kernel's machine code without importing Numba.

Importing and starting Numba takes most of a second, which is more than all the rest of a short command. Code that is
compiled already needs only LLVM's linker, and three small C libraries from Numba's folder.
"""

import builtins
import ctypes
import os
import pickle
import re
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, cast

import llvmlite  # type: ignore[import-untyped]
import llvmlite.binding as llvm  # type: ignore[import-untyped]
import msgspec
import numpy as np
import xxhash

_COMPILER_FILES = ("arguments.py", "compiler.py", "prefetching_code.py", "tile_code.py")
# Numba's settings, but for those of its cache and its threads. A pool sets the latter in each of its workers.
_SHAPES_CODE = re.compile("NUMBA_(?!.*(CACHE|THREAD))")

_linking = threading.RLock()
_engines: list[object] = []  # each owns the memory of a kernel's code


class MachineCode(msgspec.Struct, frozen=True):
    """A compiled kernel, with the wrapper through which Python calls it."""

    object_file: bytes
    entry: str  # the wrapper's symbol
    environment: str  # the symbol through which the wrapper finds its constants
    constants: bytes  # pickled
    needs: list[str]  # the symbols that it takes from elsewhere


@cache
def toolchain() -> str:
    """A hash of all but the rules that goes into machine code: the processor, the compiler and how that is set up."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every platform
        features = ""
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), features
    versions = sys.version, np.__version__, llvmlite.__version__, (_numba_folder() / "_version.py").read_bytes()
    settings = sorted(item for item in os.environ.items() if _SHAPES_CODE.match(item[0]))
    ours = [Path(__file__).with_name(name).read_bytes() for name in _COMPILER_FILES]
    return xxhash.xxh3_128_hexdigest(repr((processor, versions, settings, ours)).encode())


def can_link(code: MachineCode) -> bool:
    """Whether all that some code calls can be found. If not, Numba must be started first."""
    with _linking:
        _start_llvm()
        return all(map(llvm.address_of_symbol, code.needs))


def link(code: MachineCode, name: str) -> Callable[..., Any]:
    """Load code into this process, as a function."""
    with _linking:
        _start_llvm()
        engine = _new_engine()  # of its own, since kernels from different processes may give two functions one symbol
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        engine.finalize_object()
        functions, module = _numba_library("_dynfunc"), sys.modules[__name__]
        environment = functions.Environment({})
        environment.consts.extend(pickle.loads(code.constants))
        ctypes.c_void_p.from_address(engine.get_global_value_address(code.environment)).value = id(environment)
        address = engine.get_function_address(code.entry)
        # The last argument, an object to keep alive, looks optional. But without it Numba reads an unset pointer.
        function = functions.make_function(module, name, "A kernel.", address, environment, engine)
        return cast(Callable[..., Any], function)


@cache
def _start_llvm() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    _new_engine()  # the first one makes Python's own symbols known to LLVM
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            llvm.add_symbol(f"PyExc_{name}", id(value))  # Numba means the class, where Python's symbol points to it
    for name, address in _numba_library("_helperlib").c_helpers.items():
        llvm.add_symbol(f"numba_{name}", address)
    for name, address in _numba_library("core.runtime._nrt_python").c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _new_engine() -> Any:
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine))
    return engine


@cache
def _numba_library(path: str) -> Any:
    """One of Numba's C modules, loaded without the package around it."""
    name = f"numba.{path}"
    if name in sys.modules:
        return sys.modules[name]
    spec: Any = PathFinder.find_spec(name, [str(_numba_folder().joinpath(*path.split(".")[:-1]))])
    library = module_from_spec(spec)
    spec.loader.exec_module(library)
    sys.modules.pop(name, None)  # so that the package, if it is imported later, takes it in as usual
    return library


def _numba_folder() -> Path:
    spec: Any = find_spec("numba")
    return Path(spec.origin).parent
