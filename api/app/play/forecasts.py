"""A forecast of cash as a person gives it: what they expect, and how far off they might be."""

import re
from typing import NamedTuple

from ceosim.api import Refused, format_money
from ceosim.api.app.forms.numbers import read_number

HORIZON_WEEKS = (1, 4, 12, 26)
_MOST_CASH = 1e18


class Forecast(NamedTuple):
    """Cash on some day, with a 95% interval."""

    point: float
    lower: float
    upper: float

    def __str__(self) -> str:
        return f"{format_money(self.point)}, between {format_money(self.lower)} and {format_money(self.upper)}"


def read_forecast(expected: str, margin: str, cash: float) -> Forecast | None:
    """The forecast in two fields, or None if both are blank. A refusal's `argument` names the field at fault.

    An amount with a sign is a change from today's `cash`. The margin is an amount, a percentage or `LOW to HIGH`.
    """
    if not expected.strip():
        if margin.strip():
            raise Refused("Type the cash that you expect.").about("expected")
        return None
    try:
        point = _read_cash(expected, cash)
    except Refused as refusal:
        raise refusal.about("expected") from None
    try:
        return Forecast(point, *_read_interval(margin, point, cash))
    except Refused as refusal:
        raise refusal.about("margin") from None


def _read_cash(text: str, cash: float) -> float:
    is_change = text.lstrip(" $")[:1] in ("+", "-", "−")
    amount = read_number(text, percent=is_change)
    if abs(amount) > _MOST_CASH / 10:
        raise Refused("That is more than any company can have.")
    return round(cash + (amount * cash if "%" in text else amount), 2) if is_change else amount


def _read_interval(text: str, point: float, cash: float) -> tuple[float, float]:
    if not text.strip():
        raise Refused("Say how far off you might be, as in 50k or 5%.")
    if len(ends := re.split(r"\bto\b|–|(?<=[\dkmb])\s*-(?=\s*\$?\d)", text.casefold())) == 2:
        lower, upper = (_read_cash(end, cash) for end in ends)
        if not lower <= point <= upper:
            raise Refused("The range must hold the cash that you expect.")
        return lower, upper
    margin = read_number(text.lstrip(" ±"), percent=True) * (abs(point) if "%" in text else 1)
    if not 0 <= margin <= _MOST_CASH / 10:
        raise Refused("A margin cannot be below 0." if margin < 0 else "That is more than any company can have.")
    return round(point - margin, 2), round(point + margin, 2)
