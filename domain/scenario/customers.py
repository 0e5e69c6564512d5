"""Figures for customers and what they are sold. `default.toml` and `groups.toml` say what each one means."""

from typing import Annotated

from msgspec import Meta

from ceosim.domain.names import GROUP_COUNT, MONTH_DAYS, WEEK_DAYS
from ceosim.domain.scenario.quantities import (
    Amount,
    Count,
    DailyRate,
    Days,
    Factor,
    Figures,
    Multiple,
    Normal,
    Period,
    Positive,
    PositiveNormal,
    PositiveRange,
    Range,
    Share,
    ShareRange,
    Signed,
    WholeRange,
    require_rising,
    require_whole,
)

PerGroup = Annotated[tuple[Factor, ...], Meta(min_length=GROUP_COUNT, max_length=GROUP_COUNT)]


class GroupFigures(Figures, frozen=True):
    """One customer group: its market, the spread of its members' traits, and how it is reached."""

    name: str
    known_at_start: bool
    loud: bool
    market_size: Positive
    market_growth: Factor
    quality_floor: Normal
    quality_span: Normal
    budget: PositiveNormal
    usage: PositiveNormal
    ad_annoyance: Normal
    ad_yield: Normal
    market_quality_drift: DailyRate
    market_budget_drift: Signed
    quality_drift: DailyRate
    budget_drift: DailyRate
    steepness_drift: DailyRate
    competitor_reactivity: Factor
    leads_sensitivity: Signed
    leads_per_1000_usd: tuple[Factor, ...]
    referrals: PerGroup
    reputation_spread: PerGroup
    lock_in: Factor
    attrition: Normal = Normal(0.0, 0.0)
    budget_sensitivity: Signed = 0.0
    # Enterprises only
    seats: WholeRange = WholeRange(1, 1)
    reply_delay: Normal = Normal(0.0, 0.0)
    turn_limit: Normal = Normal(0.0, 0.0)
    seat_drift: DailyRate = 0.0
    speed_sensitivity: Signed = 0.0
    seats_sensitivity: Signed = 0.0


class Start(Figures, frozen=True):
    """Where the product, reputations and new subscribers start."""

    quality: Signed
    reputation: Share
    satisfaction: Signed
    relationship: Share


class Calendar(Figures, frozen=True):
    """How usage and leads vary with the day of the week and of the month."""

    weekday_factor: Annotated[tuple[Multiple, ...], Meta(min_length=WEEK_DAYS, max_length=WEEK_DAYS)]
    monthday_factor: Annotated[tuple[Multiple, ...], Meta(min_length=MONTH_DAYS, max_length=MONTH_DAYS)]


class ModelTier(Figures, frozen=True):
    """A model that a plan can run on."""

    name: str
    quality_factor: Factor
    unit_cost: Factor


class CapacityTier(Figures, frozen=True):
    """An amount of capacity that the company can rent."""

    units: Annotated[int, Meta(ge=1, le=10**15)]
    daily_cost: Amount


class Steepness(Figures, frozen=True):
    """How the steepness of one half of the participation curve is drawn."""

    least: Positive
    mean_excess: Factor
    most: Positive


class TraitFigures(Figures, frozen=True):
    """How leads' traits are drawn, in every group."""

    low_steepness: Steepness
    high_steepness: Steepness
    budget_sd_factor: Factor
    budget_min: Positive
    usage_min: Factor
    positive_min: Positive
    monthly_usage_spread: Share
    first_impression: Range


class Bands(Figures, frozen=True):
    """The cuts between the phrases that describe a customer."""

    usage: tuple[Factor, Factor, Factor]
    budget: tuple[Factor, Factor]
    individual_floor: tuple[Signed, Signed, Signed]
    enterprise_floor: tuple[Signed, Signed, Signed]

    def __post_init__(self) -> None:
        require_rising(self, "usage", "budget", "individual_floor", "enterprise_floor")


class Drift(Figures, frozen=True):
    """When preferences start to drift, and how far they can go."""

    grace_days: Days
    budget_limits: PositiveRange
    steepness_limits: PositiveRange


class Leads(Figures, frozen=True):
    """What a lead costs, and how channels' yields wander."""

    cost: Factor
    monthly_channel_noise: Share


class Reputation(Figures, frozen=True):
    """How satisfaction and losses move a group's reputation."""

    limits: ShareRange
    daily_gain: Factor
    negative_weight: Factor
    own_threshold: Factor
    spread_factor: Factor
    spread_threshold: Factor
    loss_harm: Factor
    loss_jitter: Range
    anger: Factor


class Perception(Figures, frozen=True):
    """The terms of perceived quality."""

    relationship_slope: Factor
    neutral_relationship: Share
    tenure_scale: Factor
    issue_day_penalty: Factor
    overload_penalty: Factor
    outage_penalty: Factor
    ad_curve: Positive
    smoothing: Share


class Service(Figures, frozen=True):
    """Outages, latency and errors."""

    outage_base: Share
    outage_min: Share
    outage_operations_scale: Positive
    outage_per_overload: Factor
    downtime_minutes: tuple[Period, Period, Period]
    downtime_chances: tuple[Share, Share, Share]
    latency_ms: Normal
    latency_ms_per_overload: Factor
    error_rate: Normal
    error_rate_per_overload: Factor

    def __post_init__(self) -> None:
        require_whole("downtime_chances", self.downtime_chances)


class Issues(Figures, frozen=True):
    """How support issues open and are fixed."""

    base_rate: Share
    dissatisfaction_rate: Factor
    outage_rate: Share
    max_chance: Share
    free_fixes_per_day: Factor
    individual_fixes_per_usd: Factor
    enterprise_fixes_per_usd: Factor
    quick_fix_gain: tuple[Share, Share]
    waiting_loss: Share


class Enterprise(Figures, frozen=True):
    """How enterprises negotiate."""

    timeout_days: Period
    contract_days: Period
    concession_per_turn: Share
    opening_share: Normal
    opening_share_limits: ShareRange
    delay_mean_spread: Factor
    delay_mean_min: Factor
    delay_sd_spread: Factor
    delay_sd_min: Factor
    turn_limit_min: Count
    grace_days: Days
    lateness_per_day: Share
    relationship_on_signing: Share
    plan_change_gain: Factor
    plan_change_base_min: Positive
    plan_change_chance: Share
    lead_expiry_days: Days = 0
