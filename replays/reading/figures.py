"""The few figures of a logged scenario that its readers need. The rest may differ between rules versions."""

from msgspec import Struct

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.engine.store.codec import decode


class GroupFigures(Struct, frozen=True):
    """The figures of one group that readers need."""

    name: str
    market_size: float
    market_growth: float
    quality_floor: tuple[float, float]  # mean and sd, as are the next two
    quality_span: tuple[float, float]
    budget: tuple[float, float]
    market_quality_drift: float
    market_budget_drift: float
    competitor_reactivity: float
    leads_per_1000_usd: tuple[float, ...]


class _Start(Struct, frozen=True):
    reputation: float


class _Economy(Struct, frozen=True):
    start: float


class _ModelTier(Struct, frozen=True):
    quality_factor: float


class Figures(Struct, frozen=True):
    """The figures of a scenario that readers need."""

    start: _Start
    economy: _Economy
    model_tiers: tuple[_ModelTier, ...]
    groups: tuple[GroupFigures, ...]


def logged_figures(event: RunStarted | ScenarioChanged) -> Figures:
    """The figures of the scenario that an event holds."""
    return decode(bytes(event.scenario), Figures)
