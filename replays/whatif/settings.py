"""The player's settings as single values, so that a call can be told apart into what it changes and restates."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data
from ceosim.domain.controls.plans import shown_config
from ceosim.domain.state.settings import SCOPES, Settings, shown
from ceosim.replays.input.calls import Call

# A tool, one of its arguments, and the keys below that: ("set_promotion", "by_group_plan", "S1", "B").
Key = tuple[str, ...]
SettingValues = dict[Key, float]

_OVERALL = {"ads_strength": "global_strength", "lead_promotion": "global_promotion", "promotion": "global_promotion"}


def current_arguments(settings: Settings, tool: str) -> Data | None:
    """The arguments with which a tool would leave its settings as they are, or None if it has no settings."""
    name = tool.removeprefix("set_")
    for target in SCOPES:
        if target == name:
            scopes = shown(target, settings[target])
            return {_OVERALL[name] if scope == "global" else scope: value for scope, value in scopes.items()}
    arguments = shown_config(settings.config).get(name)
    return {"tier": arguments} if isinstance(arguments, int) else arguments


def setting_values(settings: Settings, tool: str) -> SettingValues:
    """The present value of each setting that a tool controls."""
    return dict(_flattened((tool,), current_arguments(settings, tool) or {}))


def scopes_named(call: Call) -> tuple[str, ...]:
    """The plans or scopes that a call sets, however it spells them."""
    given = [name for name, value in asdict(TOOLS[call.tool].parse(call.arguments)).items() if value is not None]
    other_names = {"targeted_spend": "by_group"} if call.tool == "set_targeted_ops_spend" else {}
    return tuple(other_names.get(name, name) for name in given)


def as_arguments(values: SettingValues, scopes: tuple[str, ...]) -> Data:
    """Back from one tool's values. A scope without any is cleared."""
    arguments: Data = {scope: {} for scope in scopes}
    for (_, *path, last), value in values.items():
        if (path[0] if path else last) in scopes:
            place = arguments
            for name in path:
                place = place.setdefault(name, {})
            place[last] = value
    return arguments


def _flattened(key: Key, value: Any) -> Iterator[tuple[Key, float]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flattened((*key, name), item)
    else:
        yield key, value
