"""The participation curve: the quality that a customer requires at each price."""

from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Traits
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.maths import clip, logit, sigmoid


@inlined
def shifted_budget(budget: float, budget_shift: float, scenario: Scenario) -> float:
    """A budget after its group's drift, held to the least that a budget can be."""
    return max(scenario.traits.budget_min, budget + budget_shift)


@inlined
def required_quality(traits: Traits, price: float, budget: float, quality_shift: float) -> float:
    """The quality that a customer requires at a price.

    It is two S-curves, one on top of the other, from the floor at no cost to the ceiling at the whole budget.
    """
    floor = traits.quality_floor + quality_shift
    share = price / budget
    if share > 1:
        return floor + traits.quality_span
    dear = share >= 0.5
    steepness = traits.high_steepness if dear else traits.low_steepness
    step = 1.0 if dear else 0.0
    return floor + 0.5 * traits.quality_span * (step + sigmoid(10.0 * steepness * (share - 0.25 - 0.5 * step)))


@inlined
def highest_price(traits: Traits, quality: float, budget: float, quality_shift: float) -> float:
    """The curve read backwards: the most that this quality is worth within the budget, or 0."""
    steps = (quality - traits.quality_floor - quality_shift) / (0.5 * traits.quality_span)
    if steps <= 0:
        return 0.0
    if steps < 1:
        return budget * clip(0.25 + logit(steps) / (10.0 * traits.low_steepness), 0.0, 0.5)
    if steps == 1:
        return budget * 0.5
    if steps < 2:
        return budget * clip(0.75 + logit(steps - 1) / (10.0 * traits.high_steepness), 0.5, 1.0)
    return budget
