"""A user's own function, class or object, packed so that any process can make a fresh copy of it."""

import dis
import io
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Self

import cloudpickle
import xxhash

from ceosim.engine.errors import Refused

# What Python or pickling adds to a class. None of it bears on behaviour, and some differs between processes.
_CLASS_BOOKKEEPING = frozenset(
    {"__dict__", "__doc__", "__firstlineno__", "__module__", "__slotnames__", "__weakref__", "_abc_impl"}
)
_CACHED_FUNCTION: type[Any] = type(lru_cache(int))
_MADE_AT_RUN_TIME = 1 << 9  # the flag of a class that is not compiled into Python


@dataclass(frozen=True)
class Packed:
    """A callable with the code and values that it uses from its own module. Other modules are imported by name."""

    name: str
    pickled: bytes
    edition: bytes  # an 8-byte hash of that code and those values

    @classmethod
    def of(cls, definition: Callable[..., Any]) -> Self:
        core = _core(definition)
        name = core.__name__.strip("<>")
        own_module = core.__module__ if _is_users_file(core.__module__) else None
        try:
            with _by_value(own_module), io.BytesIO() as file:
                _Pickler(file).dump(definition)
                return cls(name, file.getvalue(), _Hasher(own_module).hash(definition))
        except Exception as error:
            raise Refused(
                f"the agent {name} cannot be copied for each game: {error}. "
                "Let it open files, connections and simulations when it is called, and hold none from outside."
            ) from error

    def unpacked(self) -> Callable[..., Any]:
        """A copy that shares nothing with the original, or with any other copy."""
        try:
            definition: Callable[..., Any] = pickle.loads(self.pickled)
        except Exception as error:
            raise Refused(f"the agent {self.name} failed to load: {type(error).__name__}: {error}") from error
        return definition


def _core(definition: Any) -> Any:
    """The function or class that holds a callable's code."""
    if isinstance(definition, partial):
        return _core(definition.func)
    return definition if isinstance(definition, FunctionType | MethodType | type) else type(definition)


def _is_users_file(module: str | None) -> bool:
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    if not module or not file or module.partition(".")[0] in ("ceosim", "novamind_api"):
        return False
    return "site-packages" not in Path(file).parts and not Path(file).is_relative_to(sysconfig.get_path("stdlib"))


def _can_be_imported(definition: FunctionType | type) -> bool:
    if isinstance(definition, type) and not definition.__flags__ & _MADE_AT_RUN_TIME:
        return True
    try:
        return attrgetter(definition.__qualname__)(sys.modules.get(definition.__module__)) is definition
    except AttributeError:
        return False


@contextmanager
def _by_value(module: str | None) -> Iterator[None]:
    """Imported by name, a module would keep its variables from game to game, and might have been edited since."""
    if module not in sys.modules or module in cloudpickle.list_registry_pickle_by_value():
        yield
        return
    cloudpickle.register_pickle_by_value(sys.modules[module])
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(sys.modules[module])


def _without_its_cache(value: Any) -> tuple[Any, ...] | None:
    """How to copy a user's function that is under `functools.cache`, which would otherwise be pickled by name."""
    if isinstance(value, _CACHED_FUNCTION) and (value.__module__ == "__main__" or _is_users_file(value.__module__)):
        return _cached, (value.__wrapped__, value.cache_parameters())
    return None


def _cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out a class's tracking id, by which cloudpickle would load it over the class that a process has."""

    def reducer_override(self, value: Any) -> Any:
        reduced = _without_its_cache(value) or super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and "skeleton" in reduced[0].__name__:
            make, (*arguments, _tracking_id, extra), *state = reduced
            return make, (*arguments, None, extra), *state
        return reduced


class _Hasher:
    """Hashes what a callable does. Its pickle will not serve: that holds line numbers and a notebook's process id."""

    def __init__(self, own_module: str | None) -> None:
        self._own_modules = {own_module, "__main__"}
        self._known: dict[int, tuple[object, bytes]] = {}  # each value is held, so that its id is not used again

    def hash(self, value: Any) -> bytes:
        if type(value) in (type(None), bool, int, float, complex, str):
            return xxhash.xxh3_64_digest(ascii(value).encode())
        if type(value) in (bytes, bytearray):
            return xxhash.xxh3_64_digest(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, b"a circle"
            hashes = [self.hash(part) for part in self._parts(value)]
            ordered = sorted(hashes) if isinstance(value, set | frozenset) else hashes
            self._known[id(value)] = value, xxhash.xxh3_64_digest(type(value).__name__.encode() + b"".join(ordered))
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable]
        if isinstance(value, FunctionType | type):
            is_own = value.__module__ in self._own_modules or not _can_be_imported(value)
            return _contents(value) if is_own else [value.__module__, value.__qualname__]
        reduce = cloudpickle.Pickler.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else _without_its_cache(value) or value.__reduce_ex__(4)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _contents(definition: FunctionType | type) -> list[Any]:
    if isinstance(definition, type):
        members = sorted(vars(definition).keys() - _CLASS_BOOKKEEPING)
        return [definition.__bases__, {name: vars(definition)[name] for name in members}]
    used = {name: definition.__globals__.get(name) for name in _names_in(definition.__code__)}
    defaults = definition.__defaults__, definition.__kwdefaults__
    return [
        definition.__code__,
        defaults,
        [_held(cell) for cell in definition.__closure__ or ()],
        vars(definition),
        used,
    ]


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that has no value yet
        return None


def _names_in(code: CodeType) -> Iterator[str]:
    """The global names that some code reads, in its inner functions too."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
