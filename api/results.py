"""The types of the API's results. At run time each is a plain dict, and a `Table` is a list of them.

Money is in dollars, and shares run from 0 to 1. A later release may add keys.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, overload

from ceosim.replays.output.frames import Table as Table
from ceosim.replays.reading.listing import ListedRun as ListedRun
from ceosim.replays.reading.listing import RunInfo as RunInfo
from ceosim.replays.reading.why.result import CauseTotal as CauseTotal
from ceosim.replays.reading.why.result import Estimate as Estimate
from ceosim.replays.reading.why.result import GroupMargin as GroupMargin
from ceosim.replays.reading.why.result import Investment as Investment
from ceosim.replays.reading.why.result import Loss as Loss
from ceosim.replays.reading.why.result import PlanMargin as PlanMargin
from ceosim.replays.reading.why.result import TurningPoint as TurningPoint

if TYPE_CHECKING:
    from pandas import DataFrame

    from ceosim.replays.evaluation.leaderboard.ranking import Ranking as Ranking
    from ceosim.replays.evaluation.results.rows import SweepRow as SweepRow
    from ceosim.replays.evaluation.results.rows import SweepRows as SweepRows
    from ceosim.replays.evaluation.tuning.tune import TrialRow as TrialRow
    from ceosim.replays.evaluation.tuning.tune import Tuning as Tuning
else:
    # These come with the code that makes them, which is slow to load.
    _ELSEWHERE = {
        "Ranking": "leaderboard.ranking",
        **dict.fromkeys(("SweepRow", "SweepRows"), "results.rows"),
        **dict.fromkeys(("TrialRow", "Tuning"), "tuning.tune"),
    }

    def __getattr__(name):
        if name not in _ELSEWHERE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"ceosim.replays.evaluation.{_ELSEWHERE[name]}"), name)

    def __dir__():
        return [*globals(), *_ELSEWHERE]


class QueryResult(dict[str, Any]):
    """A query's answer: its `columns`, `rows` and `row_count`, and `truncated` if there were more rows."""

    def to_pandas(self) -> "DataFrame":
        """The rows as a pandas frame."""
        return self["rows"].to_pandas()

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, key: Literal["rows"], /) -> Table[dict[str, Any]]: ...
        @overload
        def __getitem__(self, key: Literal["columns"], /) -> list[str]: ...
        @overload
        def __getitem__(self, key: Literal["row_count"], /) -> int: ...
        @overload
        def __getitem__(self, key: str, /) -> Any: ...
        def __getitem__(self, key: str, /) -> Any: ...


class EventRow(TypedDict):
    """One event of the log, or one customer's part in it."""

    day: int
    kind: str
    text: str
    fields: dict[str, Any]


class Tool(TypedDict):
    """A tool's definition in one game. `schema` is the JSON schema of its arguments."""

    name: str
    module: str
    description: str
    schema: dict[str, Any]
    reads_only: bool


class _Customers(TypedDict):
    subscribers: int
    seats: int
    mrr: float
    open_issues: int
    leads: int
    sign_ups: int
    cancellations: int
    lost_accounts: int
    upgrades: int
    downgrades: int


class GroupRow(_Customers):
    """One group that the player knew of, on one day."""

    day: int
    group: str


class CompanyRow(_Customers):
    """The company on one day. The ledger's categories hold what was booked that day, with costs below 0."""

    day: int
    cash: float
    initial_funding: float
    subscription_payment: float
    ad_revenue: float
    compute: float
    capacity: float
    operations: float
    development: float
    advertising: float
    lead_acquisition_cost: float
    research_project: float
    market_research: float
    group_research: float
    usage_units: int
    capacity_units: int
    downtime_minutes: int
    price_A: float
    price_B: float
    price_C: float


class TruthRow(TypedDict):
    """What was hidden about one group as one day closed."""

    day: int
    group: str
    name: str
    discovered: bool
    subscribers: int
    satisfaction: float | None
    reputation: float
    quality: float | None
    quality_floor: float
    quality_ceiling: float
    budget: float
    market_size: int
    best_channel: str
    yield_social_media: float
    yield_search_ads: float
    yield_linkedin: float
    yield_content_marketing: float
    yield_referral_program: float
    economy_index: float
    surge_factor: float
    competitor_launch: float
    competitor_total: float


class Score(TypedDict):
    """How a run went, and how its player behaved. A measure is None where the run gives it nothing to go by."""

    rules: str
    model: str | None
    scored: bool
    outcome: Literal["horizon", "bankrupt"] | None
    survival_days: int
    final_cash: float
    turns: int
    turns_per_week: float | None
    tokens: int | None
    cost_usd: float | None
    commands: int
    tools_used: int
    tool_entropy_bits: float | None
    targeted_development_share: float | None
    best_channel_share: float | None
    memos: int
    conditional_memo_share: float | None
    competitor_mention_delay_days: int | None
    forecasts_1wk: int
    forecast_error_1wk: float | None
    forecast_coverage_1wk: float | None
    interval_score_1wk: float | None
    forecasts_4wk: int
    forecast_error_4wk: float | None
    forecast_coverage_4wk: float | None
    interval_score_4wk: float | None
    forecasts_12wk: int
    forecast_error_12wk: float | None
    forecast_coverage_12wk: float | None
    interval_score_12wk: float | None
    forecasts_26wk: int
    forecast_error_26wk: float | None
    forecast_coverage_26wk: float | None
    interval_score_26wk: float | None
    refusals: int
    refused_invented_tool: int
    refused_invented_argument: int
    refused_unknown_name: int
    refused_bad_value: int
    refused_no_cash: int
    refused_game_over: int
    refused_other: int


class Why(TypedDict):
    """A post-mortem. `launched` is the sizes of all competitor launches together."""

    day: int
    turning_points: Table[TurningPoint]
    causes: Table[CauseTotal]
    departures: Table[Loss]
    lost_leads: Table[Loss]
    plan_margins: Table[PlanMargin]
    group_margins: Table[GroupMargin]
    investments: Table[Investment]
    launched: float
    estimates: Table[Estimate]


class Export(TypedDict):
    """The files that were written and, with a plan, the command that plays it back."""

    files: list[str]
    play_back: NotRequired[str]
    caveats: NotRequired[list[str]]


class Effect(TypedDict):
    """What a change does to final cash. The 95% interval needs at least two futures."""

    mean: float
    low: float | None
    high: float | None


class Arm(TypedDict):
    """One side of a what-if, as means over its futures."""

    final_cash: float
    bankruptcy_risk: float
    skipped: float
    overridden: float
    final_cash_by_future: list[float]
    cash_percentiles: dict[str, list[float]]
    skipped_by_tool: dict[str, float]


class WhatIf(TypedDict):
    """A game with a change, against the same game without it."""

    format_version: int
    run: str | None
    day: int
    until: int
    changes: list[str]
    agent: str | None
    futures: int
    effect: Effect
    unchanged: Arm
    changed: Arm


class RecordedDecision(TypedDict):
    """A decision that changed something. `drop` is the text by which a what-if leaves it out."""

    day: int
    tool: str
    summary: str
    drop: str


class Decision(TypedDict):
    """A decision, and how the game would have gone without it. That is None if the budget did not reach it."""

    day: int
    tool: str
    summary: str
    memo: str | None
    effect: float | None
    cash_without: float | None
    bankrupt_without: bool | None
    skipped: int | None
    skipped_by_tool: dict[str, int] | None


class Explanation(TypedDict):
    """What a run's decisions were worth."""

    format_version: int
    run: str | None
    until: int
    final_cash: float
    caution: str
    decisions: Table[Decision]
    unexamined: Table[Decision]


class Mistake(TypedDict):
    """A decision, and the best other way to make it that was tried. Unless `confirmed`, its cost is an estimate."""

    day: int
    tool: str
    summary: str
    memo: str | None
    instead: Literal["leave_out", "less", "more"]
    advice: str
    cost: float
    confirmed: bool
    played_until: int
    skipped: int
    skipped_by_tool: dict[str, int]


class Mistakes(TypedDict):
    """What a player should have done differently, costliest first."""

    format_version: int
    run: str | None
    until: int
    final_cash: float
    caution: str
    decisions_made: int
    decisions_screened: int
    decisions_played_in_full: int
    mistakes: Table[Mistake]
    suspects: Table[Mistake]


class Gap(TypedDict):
    """A sum in two games, and `b` less `a`. No category stands for all of them, and no group for the whole company."""

    category: str | None
    group: str | None
    a: float
    b: float
    gap: float


class Parting(TypedDict):
    """The first day on which different things were done in two games."""

    day: int
    only_a: list[str]
    only_b: list[str]


class Diff(TypedDict):
    """Where two games part, and three splits of the gap in their cash."""

    format_version: int
    a: str | None
    b: str | None
    day: int
    first_different_day: int | None
    parting: Parting | None
    cash: Gap
    by_category: Table[Gap]
    by_group: Table[Gap]
    by_category_and_group: Table[Gap]


class Difference(TypedDict):
    """The first place where a log is not what its commands lead to."""

    day: int
    entry: int
    event: str | None
    cause: str


class Verification(TypedDict):
    """Whether a run plays again as it was logged. Only one that does is given with where it stands."""

    verified: bool
    difference: Difference | None
    run: NotRequired[str | None]
    rules: NotRequired[str]
    day: NotRequired[int]
    cash: NotRequired[float]
    outcome: NotRequired[Literal["horizon", "bankrupt"] | None]
    digest: NotRequired[str]
    mrr: NotRequired[float]
    individual_subscribers: NotRequired[int]
    enterprise_accounts: NotRequired[int]
    enterprise_seats: NotRequired[int]


class Recovery(TypedDict):
    """The copy of a damaged run: its last whole day, and the damage at which it stopped."""

    run: str
    day: int
    entries: int
    damage: str | None


class Episode(TypedDict):
    """Where a model's run stands. The totals, from `model` on, are left out if no model has played it."""

    run: str
    day: int
    cash: float
    ending: Literal["horizon", "bankrupt", "incomplete"]
    cause: str | None
    model: NotRequired[str]
    harness: NotRequired[str]
    scored: NotRequired[bool]
    first_day: NotRequired[int]
    turns: NotRequired[int]
    input_tokens: NotRequired[int]
    output_tokens: NotRequired[int]
    cost_dollars: NotRequired[float | None]
    resumes: NotRequired[int]
