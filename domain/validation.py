"""Turning what users pass into plain data, and msgspec's complaints into plain words."""

import math
import numbers
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from ceosim.engine.errors import Refused

_MAX_DEPTH = 20
_LARGEST_WHOLE = 2**53
_TYPE_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "a boolean",
    "object": "a mapping",
    "array": "a list",
    "null": "None",
}


def plain_data(value: Any, depth: int = 0) -> Any:
    """A user's value in JSON's types alone, with text keys. Whole numbers become ints, so that 3.0 passes as a tier."""
    if depth > _MAX_DEPTH:
        raise Refused(f"the input is nested more than {_MAX_DEPTH} deep.")
    kind = type(value)
    if kind is dict:
        return _plain_mapping(value, depth + 1)
    if (kind is str and value.isascii()) or (kind is int and -_LARGEST_WHOLE <= value <= _LARGEST_WHOLE):
        return value
    # Abstract types are slow to test for, and a batch of deals has thousands of values, so they come last.
    if value is None or kind is bool:
        return value
    if isinstance(value, (int, float)):
        return _plain_number(value)
    if isinstance(value, (list, tuple)):
        return [plain_data(item, depth + 1) for item in value]
    if isinstance(value, str):
        return _valid_text(value)
    if isinstance(value, Mapping):
        return _plain_mapping(value, depth + 1)
    if isinstance(value, (np.ndarray, np.generic)):
        return plain_data(value.tolist(), depth + 1)
    if isinstance(value, (Decimal, numbers.Real)):
        return _plain_number(value)
    raise Refused(f"expected numbers, text, lists or mappings, got a {type(value).__name__}.")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """A user's value as an int within bounds, or a refusal that names it."""
    number = int(value) if isinstance(value, np.integer) or (isinstance(value, float) and value.is_integer()) else value
    if type(number) is not int or number < least or (most is not None and number > most):
        bounds = f"from {least}" if most is None else f"from {least} to {most}"
        raise Refused(f"{name} must be a whole number {bounds}, not {value!r:.40}.")
    return number


def valid_unicode(text: str) -> str:
    """The text with a question mark for each lone surrogate, so that it can be stored and sent."""
    return text.encode(errors="replace").decode()


def reworded(cause: str) -> str:
    """A complaint of msgspec's, in a player's words."""
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda match: _TYPE_WORDS.get(match[1], match[1]), cause)
    cause = re.sub(r"(?<=\d)\.0\b", "", cause)
    return cause[0].lower() + cause[1:]


def _plain_mapping(mapping: Mapping[Any, Any], depth: int) -> dict[str, Any]:
    """A mapping as plain data. Most hold numbers by name, and those that are plain already take no call."""
    plain = {}
    for key, item in mapping.items():
        name = key if type(key) is str and key.isascii() and depth <= _MAX_DEPTH else str(plain_data(key, depth))
        kind = type(item)
        is_plain = (kind is int and abs(item) <= _LARGEST_WHOLE) or (kind is float and not item.is_integer())
        plain[name] = item if is_plain else plain_data(item, depth)
    return plain


def _plain_number(value: Any) -> int | float:
    try:
        number = float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
    return int(number) if number.is_integer() and abs(number) <= _LARGEST_WHOLE else number


def _valid_text(text: str) -> str:
    try:
        return text.encode().decode()
    except UnicodeEncodeError:
        raise Refused("the input holds text that is not valid Unicode.") from None
