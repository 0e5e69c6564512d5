"""Amounts of money as text."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from ceosim.engine.errors import unknown_name


def dollars(amount: float) -> str:
    """An amount to the dollar, such as -$1,235."""
    return _signed(amount, decimals=0)


def dollars_and_cents(amount: float) -> str:
    """An amount to the cent, such as -$1,234.56."""
    return _signed(amount, decimals=2)


def rough_dollars(amount: float) -> str:
    """An amount as prose gives it: to the cent below $100, and to three digits from there up, such as $1.23 million."""
    if amount < 100:
        return f"${amount:.2f}".removesuffix(".00")
    rounded = float(f"{amount:.3g}")
    return f"${rounded / 1e6:,g} million" if amount >= 1e6 else dollars(rounded)


def short_dollars(amount: float) -> str:
    """An amount for a table or an axis, such as -$1.25M."""
    return short_number(round(amount, 2), "$")


def format_money(amount: float, style: Literal["dollars", "cents", "short"] = "dollars") -> str:
    """An amount as ceosim's own pages write it: $1,234,568, $1,234,567.89 or $1.23M."""
    styles = {"dollars": dollars, "cents": dollars_and_cents, "short": short_dollars}
    if style not in styles:
        raise unknown_name("style", style, styles)
    return styles[style](amount)


def short_number(value: float, unit: str = "", digits: int = 3) -> str:
    """For ticks and headlines: `short_number(-1_250_000, "$")` is `-$1.25M`."""
    size = float(f"{abs(value):.{digits}g}")
    scale, suffix = next(
        (step for step in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")) if size >= step[0]), (1, "")
    )
    return f"{'-' if value < 0 else ''}{unit}{size / scale:g}{suffix}"


def telling_apart(values: Iterable[float], unit: str = "$") -> Callable[[float], str]:
    """The briefest way of writing values in which those that differ by a hundredth or more do not read the same."""
    different = {round(value, 2) for value in values}
    ways: list[Callable[[float], str]] = [partial(short_number, unit=unit, digits=digits) for digits in (3, 4, 5)]
    ways += [partial(_signed, decimals=decimals, unit=unit) for decimals in (0, 2)]
    write = next(way for way in ways if way is ways[-1] or len(set(map(way, different))) == len(different))
    return lambda value: write(round(value, 2))


def _signed(amount: float, decimals: int, unit: str = "$") -> str:
    return f"{'-' if amount < 0 else ''}{unit}{abs(amount):,.{decimals}f}"
