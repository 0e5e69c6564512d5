"""The levers that spend by the day: support, development and advertising."""

import math
from collections.abc import Iterator

from ceosim.api.gym.v1.levers import LEVERS, SEGMENT_OF, THRESHOLD, lever_by_group
from ceosim.api.gym.v1.turn import Call, Turn, funded
from ceosim.domain.names import CHANNELS, GROUP_INDEX, MAX_DAILY_ADVERTISING_DOLLARS, WEEK_DAYS
from ceosim.domain.state.settings import Amounts

# What a lever at its end adds
_GROWTH = 0.25  # of the spending in force
_GROUP_DEVELOPMENT_UNIT, _GROUP_ADVERTISING_UNIT, _SMALL_UNIT = 0.005, 0.001, 0.0002  # of spare cash
_NEW_BUSINESS_SHARE = 0.3  # to a group's advertising, of the monthly revenue that it has lately signed in a step

_MOST_IN_A_DAY, _MOST_IN_A_STEP = 0.1, 0.35  # of spare cash
_AMOUNT_LEVERS = tuple(name for name in LEVERS if name.startswith(("support", "development", "advertising")))
_DEVELOPMENT_LEVERS, _ADVERTISING_LEVERS = lever_by_group("development"), lever_by_group("advertising")
_CHANNEL_LEVERS = {f"channel.{channel}": channel for channel in CHANNELS}


def spending(turn: Turn) -> Iterator[Call]:
    """The calls that change what is spent. Once any amount is moved, all are held to a share of spare cash."""
    config, levers = turn.settings.config, turn.levers
    old_general = {"operations": config.operations, "development": config.development}
    old_aimed = funded(turn.settings["targeted_dev_spend"].by_group)
    by_channel = turn.settings["targeted_ad_spend"].by_channel_group
    old_ads = {channel: amounts for channel, by_group in by_channel.items() if (amounts := funded(by_group))}
    old_totals: Amounts = {}
    for by_group in old_ads.values():
        for group, amount in by_group.items():
            old_totals[group] = old_totals.get(group, 0) + amount

    general, aimed, totals = old_general, old_aimed, old_totals
    if any(map(levers.get, _AMOUNT_LEVERS)):
        general = {
            "operations": _moved(config.operations, levers["support"], _SMALL_UNIT * turn.spare_cash),
            "development": _moved(config.development, levers["development"], _SMALL_UNIT * turn.spare_cash),
        }
        aimed, totals = _development(turn, old_aimed), _advertising(turn, old_totals)
        general, aimed, totals = _within_means(turn, general, aimed, totals)

    if general != old_general:
        yield "set_daily_spend", general
    if (aimed := funded(aimed)) != old_aimed:
        yield "set_targeted_dev_spend", {"targeted_spend": aimed}
    if (ads := _by_channel(turn, funded(totals), old_ads, old_totals)) != old_ads:
        yield "set_targeted_ad_spend", {"targeted_spend": ads}


def _moved(old: float, position: float, unit: float) -> float:
    """Spending grows by a unit and by a share of itself, and can be cut to nothing at once."""
    if position > 0:
        return max(old, round(old + position * (unit + _GROWTH * old)))
    return math.floor(old * (1 + position)) if position else old


def _development(turn: Turn, old: Amounts) -> Amounts:
    new = {}
    for group in turn.known_groups:
        unit = _GROUP_DEVELOPMENT_UNIT if SEGMENT_OF[group] == group else _SMALL_UNIT
        new[group] = _moved(old.get(group, 0), turn.levers[_DEVELOPMENT_LEVERS[group]], unit * turn.spare_cash)
    return new


def _advertising(turn: Turn, old: Amounts) -> Amounts:
    new, share = {}, _NEW_BUSINESS_SHARE * min(turn.step_days, WEEK_DAYS)
    new_business = turn.totals.new_business
    for group in turn.known_groups:
        unit = (_GROUP_ADVERTISING_UNIT if SEGMENT_OF[group] == group else _SMALL_UNIT) * turn.spare_cash
        if (position := turn.levers[_ADVERTISING_LEVERS[group]]) > 0:
            unit += share * new_business[GROUP_INDEX[group]]
        new[group] = _moved(old.get(group, 0), position, unit)
    return new


def _within_means(turn: Turn, *budgets: Amounts) -> tuple[Amounts, ...]:
    most = min(_MOST_IN_A_DAY, _MOST_IN_A_STEP / turn.step_days) * turn.spare_cash
    most = min(most, MAX_DAILY_ADVERTISING_DOLLARS)
    wanted = math.fsum([amount for amounts in budgets for amount in amounts.values()])
    if wanted <= most:
        return budgets
    return tuple({name: math.floor(amount * most / wanted) for name, amount in each.items()} for each in budgets)


def _by_channel(turn: Turn, totals: Amounts, old: dict[str, Amounts], old_totals: Amounts) -> dict[str, Amounts]:
    """Each group's advertising goes to the chosen channel, or where it went before, or else to all alike."""
    chosen = max(_CHANNEL_LEVERS, key=turn.levers.__getitem__)
    if turn.levers[chosen] > THRESHOLD:
        return {_CHANNEL_LEVERS[chosen]: totals} if totals else {}
    ads: dict[str, Amounts] = {}
    for group, total in totals.items():
        old_total = old_totals.get(group, 0)
        for channel in CHANNELS:
            amount = old[channel].get(group, 0) if channel in old else 0
            if total != old_total:
                amount = math.floor(100 * total * (amount / old_total if old_total else 1 / len(CHANNELS))) / 100
            if amount:
                ads.setdefault(channel, {})[group] = amount
    return ads
