"""Stand-ins for those of SQLite's functions whose answers would depend on the machine, the moment or chance."""

import math
import random
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import apsw

_JULIAN_DAY_OF_1970 = 2_440_587.5

# The places of the arguments that are moments. Any that follow are modifiers.
_CALENDAR = {"date": [0], "time": [0], "datetime": [0], "julianday": [0], "unixepoch": [0], "strftime": [1]}
_CALENDAR |= {"timediff": [0, 1]}
_PRESENT = {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}
_COUNTERS = ("changes", "total_changes", "last_insert_rowid")

# SQLite leaves these to the system's maths library. By name and number of arguments, each is given mpmath's name.
_CIRCULAR = ("sin", "cos", "tan", "asin", "acos", "atan")
_MATHS = {(name, 1): name for name in ("exp", "ln", "log10", *_CIRCULAR, *(f"{name}h" for name in _CIRCULAR))}
_MATHS |= {("log", 1): "log10", ("log", 2): "log", ("log2", 1): "log", ("atan2", 2): "atan2"}
_MATHS |= {("pow", 2): "power", ("power", 2): "power"}


class PortableFunctions:
    """Gives a connection functions whose answers follow from the query and the game's day alone.

    `random()` starts from those two. `'now'` is that many days after 1 January 1970, and local time is UTC.
    A maths function gives the float that is nearest to the true value.
    """

    def __init__(self, connection: apsw.Connection) -> None:
        self._day, self._sql = 0, ""
        self._chance: random.Random | None = None
        define: Callable[..., None] = connection.create_scalar_function
        define("random", lambda: self._dice().getrandbits(64) - 2**63, 0)
        define("randomblob", self._random_blob, 1)
        for name in _COUNTERS:
            define(name, lambda: 0, 0)
        for name, moments in _CALENDAR.items():
            define(name, partial(self._calendar, name), 2 if len(moments) == 2 else -1)
        for name, function in _PRESENT.items():
            define(name, partial(self._calendar, function), 0)
        for name, count in _MATHS:
            define(name, partial(self._maths, name), count, deterministic=True)

    def start(self, day: int, sql: str) -> None:
        """Get ready for a query."""
        self._day, self._sql, self._chance = day, sql, None

    @cached_property
    def _plain(self) -> apsw.Connection:
        """A connection that still has SQLite's own functions."""
        return apsw.Connection(":memory:")

    def _built_in(self, name: str, *arguments: Any) -> Any:
        return self._plain.execute(f"SELECT {name}({', '.join('?' * len(arguments))})", arguments).get

    def _dice(self) -> random.Random:
        self._chance = self._chance or random.Random(f"{self._day} {self._sql}")
        return self._chance

    def _random_blob(self, size: Any) -> bytes:
        size = self._plain.execute("SELECT CAST(? AS INTEGER)", [size]).get or 1
        return self._dice().randbytes(max(1, min(size, 2**20)))  # the most is past a value's limit, and is refused

    def _calendar(self, name: str, *given: Any) -> Any:
        moments = _CALENDAR[name]
        arguments = []
        for place, argument in enumerate([*given, "now"] if len(given) == moments[0] else given):
            text = argument.decode(errors="replace") if isinstance(argument, bytes) else str(argument)
            word = text.partition("\0")[0].lower()
            if place in moments and word in ("now", "subsec", "subsecond"):
                arguments.append(self._built_in("datetime", _JULIAN_DAY_OF_1970 + self._day))
                if word != "now" and name != "timediff":
                    arguments.append(word)
            elif place <= moments[-1] or word not in ("localtime", "utc"):
                arguments.append(argument)
        return self._built_in(name, *arguments)

    def _maths(self, name: str, *arguments: Any) -> Any:
        if name in ("pow", "power") and arguments[1] == 2 and isinstance(arguments[0], int | float):
            return float(arguments[0]) * arguments[0]  # the commonest by far, and one product is already the nearest
        rough = self._built_in(name, *arguments)  # SQLite settles what is NULL, zero or infinite
        if not rough or math.isinf(rough):
            return rough
        numbers = [self._plain.execute("SELECT CAST(? AS REAL)", [argument]).get for argument in arguments]
        if not all(number and math.isfinite(number) for number in numbers):
            return rough  # the C standard fixes these cases
        return _nearest(name, *numbers)


@lru_cache(maxsize=4096)
def _nearest(name: str, *numbers: float) -> float:
    function = getattr(_precise(), _MATHS[name, len(numbers)])
    if name == "log2":
        numbers = (*numbers, 2)
    elif name == "log":
        numbers = numbers[::-1]  # SQLite takes the base first
    return float(function(*numbers))


@cache
def _precise() -> Any:
    """Arithmetic on whole numbers, with twice the bits of a float. Few queries need it, so it is loaded late."""
    import mpmath  # type: ignore[import-untyped]

    context = mpmath.MPContext()
    context.prec = 106
    return context
