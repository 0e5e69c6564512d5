"""Figures for research and the outside world. `default.toml` says what each one means."""

from typing import Annotated

from msgspec import Meta

from ceosim.domain.scenario.quantities import (
    Amount,
    Count,
    CountRange,
    Days,
    Factor,
    Figures,
    Normal,
    Period,
    Positive,
    Range,
    Share,
    ShareRange,
    Signed,
    WholeRange,
    require_rising,
    require_whole,
)

Chances = tuple[Share, Share, Share]

PINNED_TIERS = 10
DaysByTier = Annotated[tuple[Days, ...], Meta(min_length=PINNED_TIERS, max_length=PINNED_TIERS)]
GainsByTier = Annotated[tuple[Factor, ...], Meta(min_length=PINNED_TIERS, max_length=PINNED_TIERS)]


class Development(Figures, frozen=True):
    """What daily spending on development adds to quality."""

    shared_gain: Factor
    targeted_gain: Factor
    spend_scale: Positive
    daily_noise: Factor


class ResearchTier(Figures, frozen=True):
    """One kind of R&D project."""

    name: str
    cost: Amount
    days: Normal
    gain: Normal


class Research(Figures, frozen=True):
    """The R&D projects on offer."""

    days_min: Period
    gain_min: Factor
    tiers: tuple[ResearchTier, ...]
    top_tier: Annotated[int, Meta(ge=1, le=20)] = 20
    pinned_days: tuple[DaysByTier, DaysByTier] = ((0,) * PINNED_TIERS, (0,) * PINNED_TIERS)
    pinned_gains: tuple[GainsByTier, GainsByTier] = ((0.0,) * PINNED_TIERS, (0.0,) * PINNED_TIERS)


class InfoLevel(Figures, frozen=True):
    """One level of knowledge of a group, and what the study that reaches it takes."""

    noise: Share
    cost: Amount = 0.0  # level 1 comes with discovery
    days: Period = 1


class Discovery(Figures, frozen=True):
    """Finding and studying groups."""

    cost: Amount
    chance: Share
    referrals_shown_above: Factor
    reputation_shown_above: Factor
    levels: tuple[InfoLevel, ...]


class Economy(Figures, frozen=True):
    """The economy's index, its published readings and the talk of it."""

    start: Factor
    long_run_mean: Factor
    amplitude: Factor
    period_days: Positive
    phase: Signed
    reversion: Share
    daily_sd: Factor
    limits: Range
    neutral: Positive
    multiplier_min: Positive
    reading_period_days: Period
    publication_delay_days: Period
    trend_from: tuple[Factor, Factor, Factor, Factor]
    peak_from: Factor
    trough_below: Factor
    chatter_gap_days: WholeRange
    chatter_posts: CountRange
    sentiment_from: tuple[Factor, Factor]

    def __post_init__(self) -> None:
        require_rising(self, "trend_from", "sentiment_from")


class Competitor(Figures, frozen=True):
    """When rivals launch, and how much they copy."""

    enabled: bool
    first_day: Days
    quiet_final_days: Days
    mean_gap_days: Positive
    first_half_gap_factor: Positive
    log_size: Normal
    size_limits: Range
    ramp: Range
    catch_up_share: ShareRange
    group_catch_up_share: ShareRange
    severity_from: tuple[Factor, Factor, Factor]
    talk_days: Days
    posts_per_day: Count
    perceived_size: Range

    def __post_init__(self) -> None:
        require_rising(self, "severity_from")


class Surges(Figures, frozen=True):
    """Bursts of demand."""

    daily_chance: Share
    days: WholeRange
    lead_factor: Range


class CustomerPosts(Figures, frozen=True):
    """Which customers post, and in what mood."""

    per_week: Count
    extremity: Factor
    anger: Factor
    loud_group: Positive
    newcomer: Positive
    newcomer_days: Days
    swing: Factor
    swing_from: Factor
    per_trouble: Factor
    leaver: Positive
    leaver_anger: Factor
    lost_account_per_seat: Positive
    mood_from: tuple[Signed, Signed, Signed, Signed]
    sentiment_chances: tuple[Chances, Chances, Chances, Chances, Chances]

    def __post_init__(self) -> None:
        require_rising(self, "mood_from")
        for chances in self.sentiment_chances:
            require_whole("each row of sentiment_chances", chances)


class CeoPosts(Figures, frozen=True):
    """What the CEO's posts do to leads and views."""

    max_characters: Annotated[int, Meta(ge=1, le=100_000)]
    viral_from: Annotated[float, Meta(gt=0, lt=1)]
    max_lift: Factor
    half_life_days: Positive
    lead_factor_limits: Range
    views_min: Factor
    views_per_subscriber: Share
    views_factor_at_viral: Annotated[float, Meta(ge=1, le=1000)]
    views_factor_at_best: Annotated[float, Meta(ge=1, le=1000)]
    views_log_sd: Share
    neutral_band: Share


class Judge(Figures, frozen=True):
    """How the CEO's posts are scored."""

    repeat_score: Signed
    news_score: Signed
    plain_score: Signed
    noise: Factor
    repeat_similarity: Share
    posts_remembered: Count
    word_min_letters: Period
    window_days: Annotated[int, Meta(ge=1, le=30)]
    quality_gain_min: Factor
    price_cut_min: Share
    reply_within_days: Days
    quality_stems: tuple[str, ...]
    price_stems: tuple[str, ...]
    reliability_stems: tuple[str, ...]
