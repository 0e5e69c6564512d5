"""How many leads each group gets from each source."""

from typing import Annotated

from ceosim.domain.customers.demand import weekday_factor_on
from ceosim.domain.customers.economy import economy_multiplier
from ceosim.domain.customers.perception import promotion_in_group
from ceosim.domain.leads.places import places_taken
from ceosim.domain.names import GROUP_COUNT, IS_ENTERPRISE, MONTH_DAYS, NETWORK, PLAN_COUNT, SOURCE_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Record, Rows
from ceosim.engine.maths import clip, inverse_poisson

_LARGEST_SURGE = 1e30  # enough surges at once would reach infinity


class Batch(Record):
    """The leads of one group from one source. A funded channel has a batch even when it brought nobody."""

    group: Byte
    source: Byte
    floor_band: Byte  # of the group's mean quality floor, for descriptions
    count: int
    spend: float
    promotion: float  # for leads
    standing_promotions: Annotated[list[float], PLAN_COUNT]  # as far as these leads see them


@inlined
def market_size(first_size: float, yearly_growth: float, day: int) -> float:
    """The number of customers that a group has room for on a day."""
    return first_size * (1 + yearly_growth * day / 365)


@inlined
def market_places(group: int, day: int, scenario: Scenario) -> int:
    """The whole number of customers at which a group's market is full."""
    return int(market_size(scenario.groups[group].market_size, scenario.groups[group].market_growth, day))


@inlined
def lead_promotion(group: int, source: int, settings: SettingsRecord) -> float:
    """The dollars off the first bill of a group's leads from a source."""
    promotion = settings.lead_promotion + settings.groups[group].lead_promotion
    if source != NETWORK:
        promotion += settings.channel_promotion[source] + settings.groups[group].channel_promotion[source]
    return promotion


@inlined
def band(value: float, cuts: tuple[float, ...]) -> int:
    """The number of the band in which a value lies. A value on a cut belongs to the upper band."""
    passed = 0
    for cut in cuts:
        passed += int(value >= cut)
    return passed


@inlined
def _referrals(group: int, business: Business, scenario: Scenario) -> float:
    referred = 0.0
    for referrer in range(GROUP_COUNT):
        referred += business.groups[referrer].subscribers * scenario.groups[referrer].referrals[group]
    return referred


@inlined
def _paid(group: int, channel: int, business: Business, settings: SettingsRecord) -> float:
    return settings.groups[group].advertising[channel] * business.groups[group].leads_per_1000_usd[channel] / 1000


@inlined
def _response(index: int, reach: float, taken: float, surge: float, business: Business, scenario: Scenario) -> float:
    """The factor from a group's reach, paid and referred together, to its expected leads."""
    group, figures, limits = business.groups[index], scenario.groups[index], scenario.ceo_posts.lead_factor_limits
    size = market_size(figures.market_size, figures.market_growth, business.day)
    response = group.reputation * max(0.0, 1 - (taken / size) * (taken / size))
    response *= weekday_factor_on(business.day, scenario)
    response *= scenario.calendar.monthday_factor[business.day % MONTH_DAYS]
    response *= economy_multiplier(business, figures.leads_sensitivity, scenario)
    response *= clip(1 + group.post_lift, limits.low, limits.high) * min(surge, _LARGEST_SURGE)
    if scenario.quirks.markets_overshoot or scenario.switches.full_markets_close:
        return response
    return min(response, max(0.0, size - taken) / reach)


@inlined
def _thin_to(room: int, batches: Rows[Batch], chance: float) -> None:
    """Keep only so many of a group's leads. Sources lose in proportion, and one uniform draw rounds their shares."""
    drawn = 0.0
    for batch in batches:
        drawn += batch.count
    if drawn <= room:
        return
    passed, kept = 0.0, 0
    for batch in batches:
        passed += batch.count
        batch.count = min(room, int(passed / drawn * room + chance)) - kept
        kept += batch.count


@inlined
def _describe(batch: Batch, settings: SettingsRecord, scenario: Scenario) -> None:
    """Note what a batch's leads are offered, and how they are described."""
    group, sees_all = batch.group, scenario.switches.leads_see_whole_offer
    batch.promotion = lead_promotion(group, batch.source, settings)
    for plan in range(PLAN_COUNT):
        batch.standing_promotions[plan] = promotion_in_group(group, plan, 0.0, settings) if sees_all else 0.0
    cuts = scenario.bands.enterprise_floor if IS_ENTERPRISE[group] else scenario.bands.individual_floor
    batch.floor_band = band(scenario.groups[group].quality_floor.mean, cuts)


@kernel
def count_leads(
    enterprises: Rows[Customer],
    leavers: Rows[Customer],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    surge: float,
    key: int,
    batches: Rows[Batch],
) -> tuple[int, int, int]:
    """Fill `batches`; return their number, and the numbers of individual and enterprise leads."""
    count, individual_leads, enterprise_leads = 0, 0, 0
    for group in range(GROUP_COUNT):
        if business.groups[group].survey.level == 0:
            continue
        reach = referred = _referrals(group, business, scenario)
        for channel in range(NETWORK):
            reach += _paid(group, channel, business, settings)
        taken = places_taken(group, not scenario.quirks.markets_overshoot, enterprises, leavers, business, scenario)
        response = _response(group, reach, taken, surge, business, scenario) if reach > 0 else 0.0
        first = count
        for source in range(SOURCE_COUNT):
            spend = 0.0 if source == NETWORK else settings.groups[group].advertising[source]
            mean = response * (referred if source == NETWORK else _paid(group, source, business, settings))
            leads = inverse_poisson(uniform(key, group * SOURCE_COUNT + source, 0), mean) if mean > 0 else 0
            if leads or spend > 0:
                batch = batches[count]
                batch.group, batch.source, batch.count, batch.spend = group, source, leads, spend
                _describe(batch, settings, scenario)
                count += 1
        if scenario.switches.full_markets_close:
            room = int(market_places(group, business.day, scenario) - taken)
            _thin_to(max(0, room), batches[first:count], uniform(key, group * SOURCE_COUNT, 1))
        for batch in batches[first:count]:
            individual_leads += 0 if IS_ENTERPRISE[group] else batch.count
            enterprise_leads += batch.count if IS_ENTERPRISE[group] else 0
    return count, individual_leads, enterprise_leads
