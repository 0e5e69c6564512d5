"""Scenarios are made by changing figures of another one. Every change is checked."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, MIXED, rule_set_changes, rule_set_names
from ceosim.domain.validation import plain_data, reworded
from ceosim.engine.errors import Refused, unknown_name

RULE_SETS = rule_set_names()

Changes = Mapping[str, Any]


def presets() -> dict[str, Changes]:
    """The changes that each preset makes, by its name."""
    return _packaged("presets.toml")


def build_scenario(rules: str = DEFAULT_RULE_SET, *changes: Changes) -> Scenario:
    """The scenario of a rule set, with some changes made in order."""
    return _changed(_figures_of(rules), *changes)


def change_scenario(scenario: Scenario, changes: Changes) -> Scenario:
    """A copy of a scenario with some changes made."""
    return _changed(_as_data(scenario), changes)


def dotted_figures(scenario: Scenario, prefix: str = "") -> dict[str, Any]:
    """Each figure under the key that changes it."""

    def walk(figures: Any, named: Any, path: str) -> Iterator[tuple[str, Any]]:
        if not isinstance(named, dict):
            yield path, figures
            return
        for index, name in enumerate(named):
            yield from walk(figures[index if isinstance(figures, list) else name], named[name], _joined(path, name))

    every = walk(_as_data(scenario), _named_figures(), "")
    if chosen := {key: value for key, value in every if key.casefold().startswith(prefix.casefold())}:
        return chosen
    raise unknown_name("scenario key", prefix, _named_figures())


def _as_data(scenario: Scenario) -> Any:
    return msgspec.json.decode(msgspec.json.encode(scenario))


def _changed(figures: Any, *all_changes: Changes) -> Scenario:
    for changes in all_changes:
        figures = _merged(figures, _named_figures(), plain_data(changes), "")
    try:
        return msgspec.convert(figures | {"rules": _rule_set_of(figures)}, Scenario)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        raise Refused(f"scenario figure {_named_path(place)}: {reworded(cause)}.") from None


def _rule_set_of(figures: Any) -> str:
    """Changed figures leave a game in its rule set. A changed switch moves it to the set that has such switches."""
    for name in (figures["rules"], *_plainest_first()):
        if name in rule_set_names() and all(
            figures[part] == _figures_of(name)[part] for part in ("quirks", "switches")
        ):
            return str(name)
    return MIXED


@cache
def _plainest_first() -> list[str]:
    """The rule sets by how much they change, so that one which only adds figures never takes another's name."""
    return sorted(rule_set_names(), key=lambda name: len(repr(rule_set_changes(name))))


def _merged(figures: Any, named: Any, changes: Any, path: str) -> Any:
    """A copy with the changes made. `named` is the same part of the default, where rows have names, not indexes."""
    if not isinstance(named, dict):
        return changes
    if not isinstance(changes, dict):
        raise Refused(f"scenario figure {path or 'set'} must be a table with some of: {', '.join(named)}.")
    merged = figures.copy()
    for dotted_key, value in changes.items():
        key, _, rest = dotted_key.partition(".")
        name = next((name for name in named if name.casefold() == key.strip().casefold()), None)
        if name is None:
            raise unknown_name(f"key of {path}" if path else "scenario key", key, named)
        place = list(named).index(name) if isinstance(figures, list) else name
        merged[place] = _merged(merged[place], named[name], {rest: value} if rest else value, _joined(path, name))
    return merged


def _named_path(place: str) -> str:
    named, path = _named_figures(), ""
    for key in re.findall(r"\w+", place):
        if not isinstance(named, dict):
            break
        name = list(named)[int(key)] if key.isdigit() else key
        named, path = named.get(name), _joined(path, name)
    return path


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


@cache
def _named_figures() -> Any:
    return _packaged("default.toml") | _packaged("groups.toml")


@cache
def _figures_of(rules: str) -> Any:
    figures = _default_figures() | {"rules": rules}
    for changes in rule_set_changes(rules):
        figures = _merged(figures, _named_figures(), changes, "")
    return figures


@cache
def _default_figures() -> Any:
    """The default with its tables of groups, channels, tiers and levels as lists, the way `Scenario` holds them."""

    def listed(name: str, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        table = {key: listed(key, item) for key, item in value.items()}
        is_list = name in ("groups", "leads_per_1000_usd") or next(iter(table), "").isdigit()
        return list(table.values()) if is_list else table

    return listed("", _named_figures())


@cache
def _packaged(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
