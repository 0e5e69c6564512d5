"""The measures in words, for the terminal and the report."""

from ceosim.domain.notes.journal import HORIZON_DAYS
from ceosim.replays.output.labels import counted
from ceosim.replays.output.money import dollars
from ceosim.replays.reading.scoring.measures import Score

OUTCOMES = {None: "in play", "horizon": "reached the horizon", "bankrupt": "bankrupt"}
FORECAST_HEADER = ("Horizon", "Forecasts due", "Error", "Inside the 95% interval", "Interval score")
_NOTHING = "–"


def measure_rows(score: Score) -> list[tuple[str, str]]:
    """The same labels in the same order for every run."""
    kinds = [name for name in score.__struct_fields__ if name.startswith("refused_") and getattr(score, name)]
    causes = ", ".join(f"{getattr(score, name):,} {name.removeprefix('refused_').replace('_', ' ')}" for name in kinds)
    delay = score.competitor_mention_delay_days
    return [
        ("Final cash", dollars(score.final_cash)),
        ("Survival", f"{counted(score.survival_days, 'day')} ({OUTCOMES[score.outcome]})"),
        ("Turns a week", _shown(score.turns_per_week, "{:,.1f}")),
        ("Tokens", _shown(score.tokens, "{:,}")),
        ("Model cost", _shown(score.cost_usd, "${:,.2f}")),
        ("Tools used", f"{score.tools_used}"),
        ("Spread of tool use", _shown(score.tool_entropy_bits, "{:.2f} bits")),
        ("Targeted share of development", _shown(score.targeted_development_share, "{:.0%}")),
        ("Advertising on best channels", _shown(score.best_channel_share, "{:.0%}")),
        ("Memos", f"{score.memos:,}"),
        ("Memos with a conditional plan", _shown(score.conditional_memo_share, "{:.0%}")),
        ("Delay in mentioning a competitor", _NOTHING if delay is None else counted(delay, "day")),
        ("Refused commands", f"{score.refusals:,} of {score.commands:,}" + (f" ({causes})" if causes else "")),
    ]


def forecast_rows(score: Score) -> list[tuple[str, ...]]:
    """One row for each horizon at which a forecast came due."""
    return [
        (
            f"{days} days",
            f"{getattr(score, f'forecasts{suffix}'):,}",
            _shown(getattr(score, f"forecast_error{suffix}"), "{:.1%}"),
            _shown(getattr(score, f"forecast_coverage{suffix}"), "{:.0%}"),
            dollars(getattr(score, f"interval_score{suffix}")),
        )
        for name, days in HORIZON_DAYS.items()
        if getattr(score, f"forecasts{(suffix := name.removeprefix('cash'))}")
    ]


def _shown(value: float | None, form: str) -> str:
    return _NOTHING if value is None else form.format(value)
