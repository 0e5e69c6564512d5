"""Where the product and a group's expectations stand at this moment. Most rules go by the morning's copy instead."""

from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business, Group
from ceosim.engine.kernels.compiled import inlined


@inlined
def quality_now(group: Group, business: Business, scenario: Scenario) -> float:
    """The product's quality for a group, before the model tier's factor."""
    return scenario.start.quality + business.quality_bonus + group.quality_bonus


@inlined
def quality_shift_now(group: Group, business: Business) -> float:
    """What drift and competitors have added to the quality that a group requires."""
    return business.quality_shift + group.quality_shift
