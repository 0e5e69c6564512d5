"""The paper's two ablations: a weaker competitor, and a shorter game."""

from collections.abc import Callable
from dataclasses import dataclass

from ceosim.replays.evaluation.sweeps.scenarios import NamedScenario

_COMPETITORS = {
    "no_competitor": "none",
    "stationary": "0%",
    "catch_up_10": "10%",
    "catch_up_20": "20%",
    "catch_up_30": "30%",
    "default": "20–50%",
}
_PARTS_OF_THE_HORIZON = (10, 4, 2, 1)


@dataclass(frozen=True)
class Ablation:
    """Scenarios that differ along one axis."""

    title: str
    axis: str
    scenarios: dict[str, NamedScenario]  # by their places on the axis


def ablations_of(named_scenario: Callable[[str, int | None], NamedScenario], days: int | None) -> list[Ablation]:
    """`named_scenario` makes one from a preset and a horizon. Both ablations end with the default game."""
    full = named_scenario("default", days).setting.days or 1
    horizons = (max(1, full // parts) for parts in _PARTS_OF_THE_HORIZON)
    competitors = {label: named_scenario(preset, full) for preset, label in _COMPETITORS.items()}
    return [
        Ablation("Competitor strength", "Share of gains that the competitor copies", competitors),
        Ablation(
            "Horizon", "Days in the game", {str(horizon): named_scenario("default", horizon) for horizon in horizons}
        ),
    ]
