"""How many leads each group gets from each source."""

from ceosim.domain.names import GROUP_COUNT, IS_ENTERPRISE, MONTH_DAYS, NETWORK, SOURCE_COUNT, WEEK_DAYS
from ceosim.domain.outside.multiplier import economy_multiplier
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.customers import GroupFigures
from ceosim.domain.state.market import Market
from ceosim.domain.state.terms import Terms
from ceosim.engine.compiled import kernel, rule
from ceosim.engine.dice import uniform
from ceosim.engine.maths import clip, inverse_poisson
from ceosim.engine.records import Byte, Record, Rows


class Batch(Record):
    """The leads of one group from one source. A funded channel has a batch even when it brought nobody."""

    group: Byte
    source: Byte
    floor_band: Byte  # of the group's mean quality floor, for descriptions
    count: int
    spend: float
    promotion: float


@rule
def market_size(figures: GroupFigures, day: int) -> float:
    return figures.market_size * (1 + figures.market_growth * day / 365)


@rule
def lead_promotion(group: int, source: int, terms: Terms) -> float:
    promotion = terms.lead_promotion + terms.groups[group].lead_promotion
    if source != NETWORK:
        promotion += terms.channel_promotion[source] + terms.groups[group].channel_promotion[source]
    return promotion


@rule
def band(value: float, cuts: tuple[float, ...]) -> int:
    """A value on a cut belongs to the upper band."""
    passed = 0
    for cut in cuts:
        passed += int(value >= cut)
    return passed


@rule
def _referrals(group: int, market: Market, rules: Scenario) -> float:
    referred = 0.0
    for referrer in range(GROUP_COUNT):
        referred += market.groups[referrer].subscribers * rules.groups[referrer].referrals[group]
    return referred


@rule
def _paid(group: int, channel: int, market: Market, terms: Terms) -> float:
    return terms.groups[group].advertising[channel] * market.groups[group].leads_per_1000_usd[channel] / 1000


@rule
def _response(index: int, reach: float, surge: float, market: Market, rules: Scenario) -> float:
    """The factor from a group's reach, paid and referred together, to its expected leads."""
    group, figures, limits = market.groups[index], rules.groups[index], rules.ceo_posts.lead_factor_limits
    size = market_size(figures, market.day)
    taken = group.subscribers + (0 if rules.quirks.markets_overshoot else group.negotiating_leads)
    response = group.reputation * max(0.0, 1 - (taken / size) * (taken / size))
    response *= rules.calendar.weekday_factor[market.day % WEEK_DAYS]
    response *= rules.calendar.monthday_factor[market.day % MONTH_DAYS]
    response *= economy_multiplier(market, figures.leads_sensitivity, rules)
    response *= clip(1 + group.post_lift, limits.low, limits.high) * surge
    return response if rules.quirks.markets_overshoot else min(response, max(0.0, size - taken) / reach)


@kernel
def count_leads(
    market: Market, terms: Terms, rules: Scenario, surge: float, key: int, batches: Rows[Batch]
) -> tuple[int, int, int]:
    """Fill `batches`; return their number, and the numbers of individual and enterprise leads."""
    count, individuals, enterprises = 0, 0, 0
    for group in range(GROUP_COUNT):
        if market.groups[group].survey.level == 0:
            continue
        reach = referred = _referrals(group, market, rules)
        for channel in range(NETWORK):
            reach += _paid(group, channel, market, terms)
        response = _response(group, reach, surge, market, rules) if reach > 0 else 0.0
        cuts = rules.bands.enterprise_floor if IS_ENTERPRISE[group] else rules.bands.individual_floor
        for source in range(SOURCE_COUNT):
            spend = 0.0 if source == NETWORK else terms.groups[group].advertising[source]
            mean = response * (referred if source == NETWORK else _paid(group, source, market, terms))
            leads = inverse_poisson(uniform(key, group * SOURCE_COUNT + source, 0), mean) if mean > 0 else 0
            if leads or spend > 0:
                batch = batches[count]
                batch.group, batch.source, batch.count, batch.spend = group, source, leads, spend
                batch.promotion = lead_promotion(group, source, terms)
                batch.floor_band = band(rules.groups[group].quality_floor.mean, cuts)
                count += 1
                individuals += 0 if IS_ENTERPRISE[group] else leads
                enterprises += leads if IS_ENTERPRISE[group] else 0
    return count, individuals, enterprises
