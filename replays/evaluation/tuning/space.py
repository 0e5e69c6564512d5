"""The values that a search may give each parameter."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ceosim.engine.errors import Refused
from ceosim.replays.agents.recipes import Recipe
from ceosim.replays.input.data_files import parse_assignments

# A tuple is a range, of whole numbers if both ends are. A list holds choices.
Space = dict[str, tuple[float, float] | list[Any]]


def search_space(recipe: Recipe, given: Mapping[str, Any] | Iterable[str]) -> Space:
    """The ranges given or typed, or else the agent's own `search_space`."""
    if isinstance(given, Mapping):
        chosen = {name: _as_the_default(values, recipe.defaults.get(name)) for name, values in given.items()}
    else:
        chosen = dict(_parse(text, recipe) for text in ([given] if isinstance(given, str) else given))
    space = chosen or getattr(recipe.definition, "search_space", None)
    if not space or not isinstance(space, dict):
        known = f"Its parameters are {', '.join(recipe.defaults)}." if recipe.defaults else "It has no parameters."
        raise Refused(f"say what to search in {recipe.name}, as in --param price=10:50. {known}")
    for name, values in space.items():
        if not (_is_range(values) or _are_choices(values)):
            raise Refused(f"{name} needs a range from low to high, or a list of choices, not {values!r:.60}.")
        for value in values:
            recipe.check({name: value})
    return space


def holds(values: tuple[float, float] | list[Any], value: Any) -> bool:
    """Whether a search could give a parameter this value."""
    if isinstance(values, list):
        return value in values
    return type(value) in (int, type(sum(values))) and bool(values[0] <= value <= values[1])


def _parse(text: str, recipe: Recipe) -> tuple[str, Any]:
    name, _, given = (part.strip() for part in text.partition("="))
    if ":" not in given and "," not in given:
        raise Refused(f"--param takes name=low:high or name=one,two,three, not {text!r:.60}.")
    values = [parse_assignments([f"value={part}"])["value"] for part in given.split(":" if ":" in given else ",")]
    return name, _as_the_default(tuple(values), recipe.defaults.get(name)) if ":" in given else values


def _as_the_default(values: Any, default: Any) -> Any:
    """Where the default is a float, a range from 1 to 2 is not meant as a choice between 1 and 2."""
    if isinstance(values, tuple) and type(default) is float:
        return tuple(float(value) if type(value) is int else value for value in values)
    return values


def _is_range(values: Any) -> bool:
    if not isinstance(values, tuple) or len(values) != 2:
        return False
    return all(type(end) in (int, float) and math.isfinite(end) for end in values) and bool(values[0] <= values[1])


def _are_choices(values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, int | float | str) for value in values)
