"""What a what-if found. Money is in dollars. As JSON, this is what `ceosim whatif --json` prints."""

from msgspec import Struct

FORMAT_VERSION = 1
PERCENTILES = (5, 25, 50, 75, 95)


class Effect(Struct, frozen=True):
    """On final cash: changed less unchanged. The 95% interval is for the mean, and needs at least two futures."""

    mean: float
    low: float | None
    high: float | None


class Arm(Struct, frozen=True):
    """A bankrupt company keeps the cash that it ended with."""

    final_cash: float  # the mean over the futures
    bankruptcy_risk: float  # the share of futures
    skipped: float  # actions, or customers and groups in them, that no longer applied; the mean over the futures
    overridden: float  # later changes to a setting that was held; likewise
    final_cash_by_future: list[float]
    cash_percentiles: dict[str, list[float]]  # "p5" to "p95", each with a value a day from `day` to `until`
    skipped_by_tool: dict[str, float] = {}  # adds up to `skipped`; the first release did not save it


class WhatIf(Struct, frozen=True, kw_only=True):
    """The result of a what-if."""

    format_version: int = FORMAT_VERSION
    run: str | None
    day: int
    until: int
    changes: list[str]  # in words
    agent: str | None  # None when the recorded actions follow
    futures: int  # 0 for the run's own luck
    effect: Effect
    unchanged: Arm
    changed: Arm
