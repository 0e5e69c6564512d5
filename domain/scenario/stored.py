"""A scenario as the log holds it.

Sweeps and leaderboards know a scenario by a hash of these bytes, so a scenario keeps its bytes from release to release.
A figure that is added later has a default, which is the behaviour from before it existed. It is stored only where it
differs from that default, and a log without it reads as the default.
"""

from functools import lru_cache

import msgspec
from msgspec.structs import astuple, fields, replace

from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.customers import GroupFigures
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, MIXED
from ceosim.domain.scenario.world import InfoLevel
from ceosim.engine.errors import Refused
from ceosim.engine.store.codec import encode

# These have defaults only to keep the data files short. The first release stored them, so they always are.
_ALWAYS_STORED = {
    GroupFigures: frozenset(
        {"attrition", "budget_sensitivity", "seats", "reply_delay", "turn_limit"}
        | {"seat_drift", "speed_sensitivity", "seats_sensitivity"}
    ),
    InfoLevel: frozenset({"cost", "days"}),
}

_fields = lru_cache(maxsize=None)(fields)


@lru_cache(maxsize=64)
def encode_scenario(scenario: Scenario) -> bytes:
    """The bytes that a log keeps, and that identify the scenario."""
    is_implied = scenario.rules == _rules_implied_by_quirks(scenario)
    return encode(_without_defaults(replace(scenario, rules="") if is_implied else scenario))


def decode_scenario(stored: bytes) -> Scenario:
    """The scenario of a log from any release up to this one."""
    try:
        scenario = msgspec.msgpack.decode(stored, type=Scenario)
    except msgspec.DecodeError as error:
        cause = str(error).replace("$.", "")
        raise Refused(f"this run's scenario is not one that this ceosim knows ({cause}). Upgrade ceosim.") from None
    return scenario if scenario.rules else replace(scenario, rules=_rules_implied_by_quirks(scenario))


def _rules_implied_by_quirks(scenario: Scenario) -> str:
    """The first release had two rule sets, and told them apart by their quirks alone."""
    quirks = astuple(scenario.quirks)
    return "original" if all(quirks) else MIXED if any(quirks) else DEFAULT_RULE_SET


def _without_defaults(value: object) -> object:
    if isinstance(value, tuple):
        return [_without_defaults(item) for item in value]
    if not isinstance(value, msgspec.Struct) or value.__struct_config__.array_like:
        return value
    always = _ALWAYS_STORED.get(type(value), ())
    return {
        field.name: _without_defaults(figure)
        for field, figure in zip(_fields(type(value)), astuple(value), strict=True)
        if field.required or field.name in always or figure != field.default
    }
