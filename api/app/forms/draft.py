"""What has been typed into one tool's form, and the arguments that it comes to. It outlives the form on the screen."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from ceosim.api import Refused
from ceosim.api.app.forms.numbers import Schema, number_text, read_bounded
from ceosim.api.app.forms.wording import as_sentence
from ceosim.api.results import Tool

# An argument, and the keys below it: ("by_group_plan", "S1", "B"). The empty place is the form as a whole.
Place = tuple[str, ...]

_NUMBERS = ("number", "integer")


def choices(schema: Schema) -> dict[Any, str]:
    """The values that a schema lists, each with its title."""
    if schema.get("type") == "boolean":
        return {True: "Yes", False: "No"}
    listed = {value: str(value) for value in schema.get("enum", ())}
    return listed | {choice["const"]: choice["title"] for choice in schema.get("oneOf", ())}


def axes(schema: Schema) -> list[Schema]:
    """The schemas of a map's keys, outermost first, as far as they can be listed."""
    keys = schema.get("propertyNames", {})
    return [keys, *axes(schema["additionalProperties"])] if choices(keys) else []


def is_open_map(schema: Schema) -> bool:
    """Whether a schema maps keys that cannot be listed, such as customers' ids, to numbers."""
    values = schema.get("additionalProperties")
    return not axes(schema) and isinstance(values, Mapping) and values.get("type") in _NUMBERS


class Draft:
    """One call in the making. `current` holds the tool's settings, or is None if it has none."""

    def __init__(self, tool: Tool, current: Mapping[str, Any] | None = None) -> None:
        self.typed: dict[Place, str] = {}
        self.faults: dict[Place, str] = {}
        self.rebase(tool, current)

    def rebase(self, tool: Tool, current: Mapping[str, Any] | None) -> None:
        """Take newer definitions and settings, and keep what was typed."""
        self.tool, self.current = tool, current
        self.schemas: dict[str, Schema] = {
            name: _without_null(schema)
            for name, schema in tool["schema"]["properties"].items()
            if current is None or name in current  # which leaves out an argument's second name
        }
        self.fields = dict(self._fields())

    def text(self, place: Place) -> str:
        """What a field shows."""
        return self.typed.get(place, self._saved_text(place))

    def type(self, place: Place, text: str) -> None:
        """Put text in a field, which clears what was said against it."""
        self.typed[place] = text
        if text == self._saved_text(place):
            del self.typed[place]
        for answered in (place, place[:1], ()):
            self.faults.pop(answered, None)

    def discard(self) -> None:
        """Go back to the settings as they are."""
        self.typed, self.faults = {}, {}

    def arguments(self) -> dict[str, Any] | None:
        """The call's arguments, or None if a field is at fault. Of settings, only those that were edited are given."""
        self.faults = {}
        edited, required = {place[0] for place in self.typed}, self.tool["schema"]["required"]
        arguments: dict[str, Any] = {}
        for place in self.fields:
            if self.current is not None and place[0] not in edited and place[0] not in required:
                continue
            if len(place) > 1:
                arguments.setdefault(place[0], {})
            try:
                _put(arguments, place, self._value(place))
            except Refused as refusal:
                self.faults[place] = str(refusal)
        return None if self.faults else arguments

    def refuse(self, refusal: Refused) -> None:
        """Note the game's refusal, against the argument that it concerns."""
        self.faults = {(refusal.argument,) if refusal.argument in self.schemas else (): as_sentence(refusal)}

    def total(self, argument: str) -> float:
        """The sum of a map's cells, leaving out any that cannot be read."""
        total = 0.0
        for place in self.fields:
            with suppress(Refused):
                total += (self._value(place) or 0) if place[0] == argument else 0
        return total

    def _fields(self) -> Iterator[tuple[Place, Schema]]:
        for name, schema in self.schemas.items():
            levels = axes(schema)
            for _ in levels:
                schema = schema["additionalProperties"]
            yield from (((name, *keys), schema) for keys in product(*map(choices, levels)))

    def _saved(self, place: Place) -> Any:
        if self.current is None:
            return self.tool["schema"]["properties"][place[0]].get("default")
        value: Any = self.current
        for key in place:
            value = (value or {}).get(key)
        return value

    def _saved_text(self, place: Place) -> str:
        value, schema = self._saved(place), self.fields[place]
        if value is None or choices(schema) or isinstance(value, str):
            return "" if value is None else str(value)
        if is_open_map(schema):
            return "\n".join(f"{key}: {number_text(amount)}" for key, amount in value.items())
        if schema.get("type") in _NUMBERS:
            return number_text(value) if value else ""
        return json.dumps(value)

    def _value(self, place: Place) -> Any:
        """A field's value, or None if it gives none."""
        text, schema = self.text(place), self.fields[place]
        if is_open_map(schema):
            return _read_pairs(text, schema["additionalProperties"])
        if not text.strip():
            if self.current is None and place[0] in self.tool["schema"]["required"] and len(place) == 1:
                raise Refused("Choose one." if choices(schema) else "Fill this in.")
            if self.current is not None and len(place) == 1 and self._saved(place):
                raise Refused("Type a number." if "exclusiveMinimum" in schema else "Type a number, or 0 for none.")
            return None
        if listed := {str(value): value for value in choices(schema)}:
            if text not in listed:  # an address can hold anything
                raise Refused(f"“{text[:40]}” is not one of the choices.")
            return listed[text]
        if schema.get("type") in _NUMBERS:
            number = read_bounded(text, schema)
            return number if number or len(place) == 1 else None
        return text if schema.get("type") == "string" else _read_json(text)


def _without_null(schema: Schema) -> Schema:
    others = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    return others[0] if len(others) == 1 else schema


def _put(arguments: dict[str, Any], place: Place, value: Any) -> None:
    if value is not None:
        for key in place[:-1]:
            arguments = arguments.setdefault(key, {})
        arguments[place[-1]] = value


def _read_pairs(text: str, schema: Schema) -> dict[str, float]:
    pairs: dict[str, float] = {}
    for line in filter(str.strip, re.split(r"[\n;]", text)):
        if not (found := re.fullmatch(r"#?(\w+)(?: *[:=] *| +)(.+)", line.strip())):
            raise Refused(f"“{line.strip()[:40]}” needs an id and an amount, as in 312: 5.")
        if found[1] in pairs:
            raise Refused(f"{found[1][:40]} is listed twice.")
        try:
            pairs[found[1]] = read_bounded(found[2], schema)
        except Refused as refusal:
            raise Refused(f"{found[1][:40]}: {refusal}") from None
    return pairs


def _read_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refused('Type this as JSON, as in [1, 2] or {"name": 3}.') from None
