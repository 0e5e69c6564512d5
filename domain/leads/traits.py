"""Who a lead is. Each trait has a draw number of its own, so leaving one undrawn moves no other."""

from enum import IntEnum

from ceosim.domain.customers.curve import required_quality, shifted_budget
from ceosim.domain.leads.scene import Scene
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.customers import GroupFigures, Steepness
from ceosim.domain.scenario.quantities import Normal
from ceosim.domain.state.customer import Customer, Traits
from ceosim.engine.dice import normal, uniform
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Byte, Int32, Record
from ceosim.engine.maths import log

FIRST_ENTERPRISE_DRAW = 9


class Fate(IntEnum):
    """What became of a lead on the day of its arrival."""

    LOST = 0
    SUBSCRIBED = 1
    NEGOTIATING = 2
    UNQUALIFIED = 3  # an enterprise that no plan could satisfy even for free


class Lead(Record):
    """What the player sees of a lead."""

    fate: Byte
    plan: Byte  # the plan that an individual took, or weighed last
    usage_band: Byte
    budget_band: Byte
    seats: Int32


class Newcomer(Record):
    """A lead who stays, as a subscriber or to negotiate."""

    origin: int
    customer_id: Int32
    group: Byte
    plan: Byte
    traits: Traits


@inlined
def drawn(figure: Normal, key: int, origin: int, draw: int) -> float:
    """A lead's draw from a normal distribution."""
    return figure.mean + figure.sd * normal(key, origin, draw)


@inlined
def _steepness(figure: Steepness, chance: float) -> float:
    return min(figure.least - figure.mean_excess * log(chance), figure.most)


@inlined
def draw_wants(traits: Traits, figures: GroupFigures, scene: Scene, scenario: Scenario, key: int, origin: int) -> None:
    """Draw the traits by which a lead decides."""
    limits = scenario.traits
    budget = figures.budget.mean + limits.budget_sd_factor * figures.budget.sd * normal(key, origin, 0)
    budget = max(limits.budget_min, budget)
    floor = max(limits.positive_min, drawn(figures.quality_floor, key, origin, 1))
    if scenario.quirks.shifts_count_twice:
        budget, floor = shifted_budget(budget, scene.budget_shift, scenario), floor + scene.quality_shift
    traits.budget, traits.quality_floor, traits.seats = budget, floor, 1
    traits.quality_span = max(limits.positive_min, drawn(figures.quality_span, key, origin, 2))
    traits.low_steepness = _steepness(limits.low_steepness, uniform(key, origin, 3))
    traits.high_steepness = _steepness(limits.high_steepness, uniform(key, origin, 4))
    traits.appetite = max(limits.usage_min, figures.usage.mean + figures.usage.sd * normal(key, origin, 5))
    if scene.ad_exposure > 0:
        draw_ad_traits(traits, figures, scenario, key, origin)


@inlined
def draw_ad_traits(traits: Traits, figures: GroupFigures, scenario: Scenario, key: int, origin: int) -> None:
    """Draw how a customer takes to in-app ads. Only those who see ads on arrival, or stay, need it."""
    traits.ad_annoyance = max(scenario.traits.positive_min, drawn(figures.ad_annoyance, key, origin, 6))
    traits.ad_yield = max(scenario.traits.positive_min, drawn(figures.ad_yield, key, origin, 7))


@inlined
def first_impression(scenario: Scenario, key: int, origin: int) -> float:
    """The factor by which a lead misjudges quality."""
    limits = scenario.traits.first_impression
    return limits.low + (limits.high - limits.low) * uniform(key, origin, 8)


@inlined
def budget_on_arrival(traits: Traits, scene: Scene, scenario: Scenario) -> float:
    """A lead's budget on its first day."""
    shift = 0.0 if scenario.quirks.shifts_count_twice else scene.budget_shift
    return shifted_budget(traits.budget, shift, scenario) * scene.budget_factor


@inlined
def required_on_arrival(traits: Traits, price: float, scene: Scene, scenario: Scenario) -> float:
    """The quality that a lead requires at a price. On its first day it feels the market's shifts only once."""
    shift = 0.0 if scenario.quirks.shifts_count_twice else scene.quality_shift
    return required_quality(traits, price, budget_on_arrival(traits, scene, scenario), shift)


@inlined
def enrol(customer: Customer, newcomer: Newcomer, day: int, scenario: Scenario) -> None:
    """Fill a blank row of the roster with a newcomer."""
    customer.origin, customer.customer_id = newcomer.origin, newcomer.customer_id
    customer.group, customer.plan, customer.start_day = newcomer.group, newcomer.plan, day
    customer.satisfaction, customer.relationship = scenario.start.satisfaction, scenario.start.relationship
    customer.traits = newcomer.traits
