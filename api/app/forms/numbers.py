"""Numbers as people type them, and as a field shows them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ceosim.api import Refused

Schema = Mapping[str, Any]

_SCALES: dict[str, int | Decimal] = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "%": Decimal("0.01")}
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)\$?(?P<late_sign>-?)"
    r"(?P<digits>(?:(?:[1-9]\d{0,2}(?:[, _]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?)"
    r" ?(?P<scale>[kmb%]?)",
    re.ASCII,
)
_LONGEST = 40


def read_number(text: str, *, percent: bool = False) -> int | float:
    """The number in a text such as `1,200`, `$15` or `2.5k`, and with `percent` also `10%`. Raises `Refused`."""
    tidied = " ".join(text.split()).casefold().replace("−", "-")
    found = _NUMBER.fullmatch(tidied) if len(tidied) <= _LONGEST else None
    if not found and re.fullmatch(r"\$?\d+,\d+", tidied):
        raise Refused("Use a point for decimals, as in 12.5. A comma goes between thousands.")
    if not found or (found["sign"] and found["late_sign"]):
        raise Refused("Type a number, such as 1,200 or 2.5k.")
    if found["scale"] == "%" and not percent:
        raise Refused("Type an amount, not a percentage.")
    number = Decimal(re.sub("[, _]", "", found["digits"])) * _SCALES[found["scale"]]
    number = -number if "-" in found["sign"] + found["late_sign"] else number
    return int(number) if number == int(number) else float(number)


def read_bounded(text: str, schema: Schema) -> int | float:
    """The same, held to the type and bounds of a JSON schema. A share from 0 to 1 may be typed as a percentage."""
    number = read_number(text, percent=is_share(schema))
    unit = "$" if schema.get("format") == "dollars" else ""
    if schema.get("type") == "integer" and not isinstance(number, int):
        raise Refused("Type a whole number.")
    if "exclusiveMinimum" in schema and number <= schema["exclusiveMinimum"]:
        raise Refused(f"It must be above {unit}{number_text(schema['exclusiveMinimum'])}.")
    if number < schema.get("minimum", number):
        raise Refused(f"It cannot be below {unit}{number_text(schema['minimum'])}.")
    if number > schema.get("maximum", number):
        raise Refused(f"It cannot be above {unit}{number_text(schema['maximum'])}.")
    return number


def is_share(schema: Schema) -> bool:
    """Whether a schema describes a number from 0 to 1."""
    return (schema.get("type"), schema.get("minimum"), schema.get("maximum")) == ("number", 0, 1)


def number_text(number: float) -> str:
    """A number with commas, and with every digit that it has."""
    return f"{int(number):,}" if number == int(number) else f"{Decimal(repr(number)):,f}"
