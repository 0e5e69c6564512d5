"""Turning functions into tools, and answering a wrong name with the nearest right one."""

import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any, ParamSpec

from ._client import call
from ._transport import Data, NovaMindAPIError

P = ParamSpec("P")
Amounts = dict[Any, float]  # by group, plan, channel or customer id


class _WrongArgument(NovaMindAPIError, TypeError):
    pass


def tool(signature: Callable[P, Any]) -> Callable[P, Data]:
    """Calls the tool that has this function's name. An argument of None is left out."""
    names = signature.__code__.co_varnames[: signature.__code__.co_argcount]

    @functools.wraps(signature)
    def function(*positional: P.args, **named: P.kwargs) -> Data:
        for name in named:
            if name not in names:
                advice = f"{_nearest(name, names)} It takes: {', '.join(names) or 'nothing'}."
                raise _WrongArgument(f"{signature.__name__} has no argument {name!r}.{advice}", outcome="rejected")
        signature(*positional, **named)  # Python itself objects to too many, too few and doubled arguments
        given = dict(zip(names, positional, strict=False)) | named
        return call(signature.__name__, {name: value for name, value in given.items() if value is not None})

    return function


def suggest_for_wrong_names(package: str, modules: Sequence[ModuleType]) -> None:
    """Make the package and its modules answer a wrong name with the nearest right one."""
    homes = {
        name: f"{module.__name__.rpartition('.')[2]}.{name}"
        for module in modules
        for name, value in vars(module).items()
        if hasattr(value, "__wrapped__")
    }
    homes |= {"next_week": "_client.next_week", "next_day": "_client.next_day", "query": "query"}

    def missing(module: str, name: str) -> Any:
        advice = "" if name.startswith("_") else _nearest(name, homes, lambda found: f"{package}.{homes[found]}")
        raise AttributeError(f"module {module!r} has no attribute {name!r}.{advice}")

    for module in (sys.modules[package], *modules):
        vars(module)["__getattr__"] = functools.partial(missing, module.__name__)


def _nearest(name: str, choices: Iterable[str], shown: Callable[[str], str] = repr) -> str:
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {shown(by_folded[nearest[0]])}?" if nearest else ""
