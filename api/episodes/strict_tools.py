"""Tools for a server that enforces strict schemas, in which every property is required and no object is open.

An optional argument is then given as null, and a mapping as a list of `{"key": ..., "value": ...}`.
"""

from typing import Any

from ceosim.domain.command import Data
from ceosim.domain.views.manuals.argument_types import object_of

_NULL = {"type": "null"}
_AS_ENTRIES = "A mapping, given as a list of its entries."


def strict_schema(schema: Data) -> Data:
    """The schema that says the same within strict mode's limits. Bounds are left to the tool to check."""
    if "anyOf" in schema:
        return {"anyOf": [strict_schema(choice) for choice in schema["anyOf"]]}
    if "items" in schema:
        return {"type": "array", "items": strict_schema(schema["items"])}
    if "properties" in schema:
        strict = {name: strict_schema(kind) for name, kind in schema["properties"].items()}
        return object_of(
            {name: kind if name in schema["required"] else _or_null(kind) for name, kind in strict.items()}
        )
    if schema["type"] == "object":
        entry = object_of({"key": {"type": "string"}, "value": strict_schema(schema["additionalProperties"])})
        return {"type": "array", "items": entry, "description": _AS_ENTRIES}
    return {keyword: schema[keyword] for keyword in ("type", "enum") if keyword in schema}


def from_strict(value: Any, schema: Data) -> Any:
    """A value that was written for `strict_schema(schema)`, as `schema` has it. What does not fit is left alone."""
    for choice in schema.get("anyOf", [schema]):
        if "properties" in choice and isinstance(value, dict):
            return {
                name: from_strict(item, choice["properties"].get(name, {}))
                for name, item in value.items()
                if item is not None or name in choice["required"]
            }
        if isinstance(values := choice.get("additionalProperties"), dict) and _is_entries(value):
            return {str(entry["key"]): from_strict(entry["value"], values) for entry in value}
    return value


def _or_null(schema: Data) -> Data:
    choices = schema.get("anyOf", [schema])
    return {"anyOf": choices if _NULL in choices else [*choices, _NULL]}


def _is_entries(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) and item.keys() == {"key", "value"} for item in value)
