"""An individual decides on the day of arrival, and never comes back."""

from ceosim.domain.customers.subscription import start_subscription
from ceosim.domain.leads.counts import Batch, band
from ceosim.domain.leads.scene import Scene, quality_on_arrival, scene_for
from ceosim.domain.leads.traits import (
    Fate,
    Lead,
    Newcomer,
    budget_on_arrival,
    draw_ad_traits,
    draw_wants,
    enrol,
    first_impression,
    required_on_arrival,
)
from ceosim.domain.names import IS_ENTERPRISE, PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Traits, origin_of
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows


@inlined
def price_on_arrival(plan: int, batch: Batch, settings: SettingsRecord) -> float:
    """The price at which the individuals of a batch weigh a plan."""
    return max(0.0, settings.plans[plan].price - batch.promotion - batch.standing_promotions[plan])


@inlined
def _decide(
    traits: Traits, batch: Batch, impression: float, scene: Scene, settings: SettingsRecord, scenario: Scenario
) -> tuple[int, bool]:
    """Pick the plan of greatest surplus, or A if none has any. Only then does the first impression count."""
    budget = budget_on_arrival(traits, scene, scenario)
    candidate, best_surplus, subscribes = 0, 0.0, False
    for plan in range(PLAN_COUNT):
        offer = settings.plans[plan]
        price = price_on_arrival(plan, batch, settings)
        if price > budget:
            continue
        quality = quality_on_arrival(traits, offer, scene, scenario)
        required = required_on_arrival(traits, price, scene, scenario)
        if plan == 0 or quality - required > best_surplus:
            candidate, best_surplus = plan, max(0.0, quality - required)
            subscribes = impression * quality >= required
    return candidate, subscribes


@kernel
def meet_individuals(
    batches: Rows[Batch],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
    leads: Rows[Lead],
    newcomers: Rows[Newcomer],
) -> int:
    """Fill the individuals' rows of `leads`, list those who subscribe, and return their number."""
    count, first = 0, 0
    for batch in batches:
        figures, scene = scenario.groups[batch.group], scene_for(batch.group, business, settings, scenario)
        for ordinal in range(0 if IS_ENTERPRISE[batch.group] else batch.count):
            lead, newcomer = leads[first + ordinal], newcomers[count]
            origin, traits = origin_of(business.day, batch.group, batch.source, ordinal), newcomer.traits
            draw_wants(traits, figures, scene, scenario, key, origin)
            impression = first_impression(scenario, key, origin)
            lead.plan, subscribes = _decide(traits, batch, impression, scene, settings, scenario)
            lead.usage_band = band(traits.appetite, scenario.bands.usage)
            lead.budget_band = band(
                budget_on_arrival(traits, scene, scenario) / figures.budget.mean, scenario.bands.budget
            )
            lead.seats, lead.fate = 1, Fate.SUBSCRIBED.value if subscribes else Fate.LOST.value
            if subscribes:
                draw_ad_traits(traits, figures, scenario, key, origin)
                newcomer.origin, newcomer.group, newcomer.plan = origin, batch.group, lead.plan
                newcomer.customer_id = business.last_customer_id + 1 + first + ordinal
                count += 1
        first += batch.count
    return count


@kernel
def subscribe(
    newcomers: Rows[Newcomer], rows: Rows[Customer], business: Business, settings: SettingsRecord, scenario: Scenario
) -> None:
    """Fill blank rows of the roster with individuals who subscribe today."""
    for index in range(len(newcomers)):
        customer = rows[index]
        enrol(customer, newcomers[index], business.day, scenario)
        customer.listed_price = settings.plans[customer.plan].price
        start_subscription(customer, business)
