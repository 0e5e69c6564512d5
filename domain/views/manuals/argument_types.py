"""The JSON schema of each tool's arguments. It has no references, since some clients drop them."""

import copy

import msgspec

from ceosim.domain.command import Command, Data
from ceosim.domain.names import MAX_DOLLARS, PLANS
from ceosim.domain.notes.journal import HORIZON_DAYS
from ceosim.domain.scenario import Scenario


def object_of(required: Data, optional: Data | None = None) -> Data:
    """The schema of an object that has these properties and no others."""
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _list_of(item: Data) -> Data:
    return {"type": "array", "items": item}


def _one_of(*choices: Data) -> Data:
    return {"anyOf": list(choices)}


_ID = {"type": "integer"}
_PLAN = {"type": "string", "enum": list(PLANS)}
_PRICE = {"type": "number", "minimum": 0, "maximum": MAX_DOLLARS}
_DEAL = object_of({"customer_id": _ID, "offerings": _list_of(object_of({"plan": _PLAN, "price_per_seat": _PRICE}))})
_DEAL_AS_PAIR = _list_of(_one_of(_ID, _list_of(_list_of(_one_of(_PLAN, _PRICE)))))
_FORECAST = object_of({name: {"type": "number"} for name in ("point", "lower", "upper")})
_FORECASTS = dict.fromkeys(HORIZON_DAYS, _FORECAST)
_SCALARS = [{"type": kind} for kind in ("string", "number", "boolean", "null")]
_FLAT_VALUES = [_list_of(_one_of(*_SCALARS)), {"type": "object", "additionalProperties": _one_of(*_SCALARS)}]

# These arguments are declared loosely, so that their tools can take several forms and say which item is wrong.
_LOOSELY_DECLARED: dict[str, Data] = {
    "send_enterprise_deal": {"deals": _list_of(_one_of(_DEAL, _DEAL_AS_PAIR))},
    "reject_enterprise_deal": {"deals": _list_of(_one_of(_ID, object_of({"customer_id": _ID})))},
    "log_rationale": {"context": _one_of(*_SCALARS, *_FLAT_VALUES) | {"default": None}},
    "log_forecast": {"predictions": object_of({}, _FORECASTS)},
    "next_week": {"predictions": object_of(_FORECASTS)},
    "next_day": {"predictions": _one_of(object_of({}, _FORECASTS), {"type": "null"}) | {"default": None}},
}


def input_schema(tool: type[Command], scenario: Scenario) -> Data:
    """The JSON schema of a tool's arguments in a scenario."""
    declared = msgspec.json.schema(tool)["$defs"][tool.__name__]
    types = declared["properties"] | copy.deepcopy(_LOOSELY_DECLARED.get(tool.name(), {}))
    if tool.name() == "start_research_project":
        types["tier"]["maximum"] = scenario.research.top_tier
    if tool.name() == "set_usage_quotas" and scenario.switches.quotas_are_whole:
        for plan in PLANS:
            types[plan]["anyOf"][0]["type"] = "integer"
    names = tool.__struct_encode_fields__
    schema = object_of({name: types[name] for name in names})
    return schema | {"required": [name for name in names if name in declared["required"]]}
