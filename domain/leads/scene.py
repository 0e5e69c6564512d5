"""What a lead meets on the day of its arrival."""

from typing import NamedTuple

from ceosim.domain.customers.demand import expected_demand, share_served
from ceosim.domain.customers.economy import budget_multiplier
from ceosim.domain.customers.outlook import quality_now, quality_shift_now
from ceosim.domain.customers.perception import perceived_quality, service_trouble
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Traits, whole_seats
from ceosim.domain.state.settings_record import PlanSettings, SettingsRecord
from ceosim.engine.kernels.compiled import inlined


class Scene(NamedTuple):
    """The product and the market as one group's leads see them today. What they overlook is neutral."""

    quality: float
    quality_shift: float
    budget_shift: float
    budget_factor: float
    trouble: float
    ad_exposure: float


@inlined
def scene_for(index: int, business: Business, settings: SettingsRecord, scenario: Scenario) -> Scene:
    """What today's leads of a group see."""
    group = business.groups[index]
    is_fresh, is_whole = scenario.switches.leads_see_today, scenario.switches.leads_see_whole_offer
    return Scene(
        quality=quality_now(group, business, scenario) if is_fresh else group.morning.quality,
        quality_shift=quality_shift_now(group, business) if is_fresh else group.morning.quality_shift,
        budget_shift=group.budget_shift if is_fresh else group.morning.budget_shift,
        budget_factor=budget_multiplier(index, business, scenario) if is_whole else 1.0,
        trouble=service_trouble(business, scenario) if is_whole else 0.0,
        ad_exposure=settings.groups[index].ad_exposure if is_whole else 0.0,
    )


@inlined
def quality_on_arrival(traits: Traits, plan: PlanSettings, scene: Scene, scenario: Scenario) -> float:
    """The quality that a new lead perceives. It has no goodwill yet, and its annoyance is drawn only if it sees ads."""
    served = share_served(expected_demand(traits), whole_seats(traits), plan, scenario)
    annoyance = traits.ad_annoyance * scene.ad_exposure if scene.ad_exposure > 0 else 0.0
    return perceived_quality(scene.quality, plan, scene.trouble, 0.0, served, annoyance)
