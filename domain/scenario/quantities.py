"""The kinds of figure that a scenario holds, each with the values that are possible."""

from typing import Annotated

from msgspec import Meta, Struct

from ceosim.domain.names import MAX_DAYS, MAX_DOLLARS

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=MAX_DOLLARS)]
Factor = Annotated[float, Meta(ge=0, le=1e6)]
Multiple = Annotated[float, Meta(ge=0, le=1000)]  # for factors that compound into a count
Positive = Annotated[float, Meta(ge=1e-6, le=1e9)]
Signed = Annotated[float, Meta(ge=-1e6, le=1e6)]
DailyRate = Annotated[float, Meta(ge=-0.02, le=0.02)]
Count = Annotated[int, Meta(ge=0, le=100)]
Days = Annotated[int, Meta(ge=0, le=MAX_DAYS)]
Period = Annotated[int, Meta(ge=1, le=MAX_DAYS)]


class Figures(Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a scenario. A field that is added needs a default, which must give the behaviour from before it."""


class Normal(Figures, frozen=True, array_like=True):
    """A normal distribution."""

    mean: Signed
    sd: Factor


class PositiveNormal(Figures, frozen=True, array_like=True):
    """A normal distribution with a mean above 0."""

    mean: Annotated[float, Meta(ge=1e-6, le=1e6)]
    sd: Factor


class Range(Figures, frozen=True, array_like=True):
    """Two limits, or a uniform distribution between them."""

    low: Factor
    high: Factor

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError(f"the low end {self.low} is above the high end {self.high}")


class ShareRange(Range, frozen=True, array_like=True):
    """A range within 0 and 1."""

    low: Share
    high: Share


class PositiveRange(Range, frozen=True, array_like=True):
    """A range above 0."""

    low: Positive
    high: Positive


class WholeRange(Range, frozen=True, array_like=True):
    """A range of whole numbers from 1, with both ends included."""

    low: Annotated[int, Meta(ge=1, le=100_000)]
    high: Annotated[int, Meta(ge=1, le=100_000)]


class CountRange(Range, frozen=True, array_like=True):
    """A range of small counts, with both ends included."""

    low: Count
    high: Count


def require_whole(name: str, chances: tuple[float, ...]) -> None:
    """Refuse chances that do not add up to 1."""
    if abs(sum(chances) - 1) > 1e-9:
        raise ValueError(f"{name} must add up to 1")


def require_rising(figures: Figures, *names: str) -> None:
    """Refuse lists of cuts that are out of order."""
    for name in names:
        if list(cuts := getattr(figures, name)) != sorted(cuts):
            raise ValueError(f"{name} must be in rising order")
