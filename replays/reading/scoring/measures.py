"""The measures. docs/scoring.md defines each."""

from msgspec import Struct

from ceosim.domain.state.agenda import Outcome

_BEHAVIOURS = (
    "turns_per_week",
    "tool_entropy_bits",
    "targeted_development_share",
    "best_channel_share",
    "competitor_mention_delay_days",
    "conditional_memo_share",
    "forecast_error_4wk",
    "forecast_coverage_4wk",
)


class Score(Struct, frozen=True, kw_only=True):
    """Money is in dollars and shares run from 0 to 1. A measure is None where the run gives it nothing to go by."""

    rules: str
    model: str | None
    scored: bool
    outcome: Outcome | None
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

    def audit_columns(self) -> dict[str, float | None]:
        """The `behaviour_*` and `mode_*` columns that `ceosim audit` reads."""
        modes = [name for name in self.__struct_fields__ if name.startswith("refused_")]
        return {f"behaviour_{name}": getattr(self, name) for name in _BEHAVIOURS} | {
            name.replace("refused_", "mode_"): getattr(self, name) for name in modes
        }
