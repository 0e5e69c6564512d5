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
    pass


class Normal(Figures, frozen=True, array_like=True):
    mean: Signed
    sd: Factor


class PositiveNormal(Figures, frozen=True, array_like=True):
    mean: Annotated[float, Meta(ge=1e-6, le=1e6)]
    sd: Factor


class Range(Figures, frozen=True, array_like=True):
    low: Factor
    high: Factor

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError(f"the low end {self.low} is above the high end {self.high}")


class ShareRange(Range, frozen=True, array_like=True):
    low: Share
    high: Share


class PositiveRange(Range, frozen=True, array_like=True):
    low: Positive
    high: Positive


class WholeRange(Range, frozen=True, array_like=True):
    """Both ends are included."""

    low: Annotated[int, Meta(ge=1, le=100_000)]
    high: Annotated[int, Meta(ge=1, le=100_000)]


class CountRange(Range, frozen=True, array_like=True):
    low: Count
    high: Count


def require_whole(name: str, chances: tuple[float, ...]) -> None:
    if abs(sum(chances) - 1) > 1e-9:
        raise ValueError(f"{name} must add up to 1")


def require_rising(figures: Figures, *names: str) -> None:
    for name in names:
        if list(cuts := getattr(figures, name)) != sorted(cuts):
            raise ValueError(f"{name} must be in rising order")
