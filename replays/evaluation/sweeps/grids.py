"""Grids: every combination of some values of an agent's parameters, or of a scenario's figures."""

import json
import math
import tomllib
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np

from ceosim.engine.errors import Refused
from ceosim.replays.input.data_files import parse_assignments
from ceosim.replays.output.sheets import column_key

MAX_GAMES = 100_000

Grid = Mapping[str, list[Any]]


def checked_grid(given: Mapping[str, Any] | Iterable[str] | None) -> Grid:
    """A grid from names with their values, or from texts such as `price=10,20`. One value may stand without a list."""
    texts = [given] if isinstance(given, str) else given or ()
    pairs = given.items() if isinstance(given, Mapping) else map(_parse, texts)
    grid: dict[str, list[Any]] = {}
    for name, values in pairs:
        if column_key(name) in map(column_key, grid):
            raise Refused(f"{name} is in the grid twice. Give all its values at once.")
        listed = values if isinstance(values, Iterable) and not isinstance(values, str | Mapping) else [values]
        grid[name] = list({_text(name, value): value for value in map(_plain, listed)}.values())
        if not grid[name]:
            raise Refused(f"the grid has no values for {name}.")
    return grid


def size(grid: Grid) -> int:
    """How many combinations a grid has."""
    return math.prod(map(len, grid.values()))


def check_size(games: int) -> None:
    """Refuse a sweep of too many games."""
    if games > MAX_GAMES:
        raise Refused(f"{games:,} games are past the limit of {MAX_GAMES:,} for one sweep.")


def points(grid: Grid) -> list[dict[str, Any]]:
    """Every combination. An empty grid has one, which sets nothing."""
    check_size(size(grid))
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def assignments(point: Mapping[str, Any]) -> list[str]:
    """Each value as `name=value`, as it would be typed."""
    return [f"{name}={_text(name, _plain(value))}" for name, value in point.items()]


def columns(prefix: str, point: Mapping[str, Any]) -> dict[str, Any]:
    """A combination as cells of a row."""
    return {f"{prefix}_{column_key(name)}": value for name, value in point.items()}


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _text(name: str, value: Any) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    except TypeError:
        raise Refused(f"{name} takes numbers, text, true or false, or lists of them, not {value!r:.60}.") from None


def _parse(text: str) -> tuple[str, list[Any]]:
    name, _, given = (part.strip() for part in text.partition("="))
    parts = [part.strip() for part in given.split(",")]
    if not name or not all(parts):
        raise Refused(f"a grid takes name=one,two,three, not {text!r:.60}.")
    try:
        return name, tomllib.loads(f"values = [{given}]")["values"]  # which keeps lists and quoted commas whole
    except (ValueError, RecursionError):
        return name, [parse_assignments([f"value={part}"])["value"] for part in parts]
