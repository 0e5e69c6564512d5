"""A still world whose outcomes can be worked out by hand: like customers, and no noise, rivals, drift or issues.

An S1 customer requires 0.1 to 0.5 and an E1 account 0.3 to 0.7, both with a budget of $100. Every plan delivers 0.6.
A dollar of advertising brings half a lead, at the opening reputation of 0.5.
"""

import math

from ceosim.api import Simulation
from ceosim.domain.day.closing import DayClosed, GroupDay
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.billing import Bill, BillsPaid
from ceosim.domain.names import CHANNELS, GROUPS, PLANS
from ceosim.domain.social.posts import PostsPublished

_ALIKE = {
    "budget": [100, 0],
    "quality_span": [0.4, 0],
    "ad_annoyance": [0.5, 0],
    "ad_yield": [0.1, 0],
    "market_growth": 0,
    "leads_per_1000_usd": dict.fromkeys(CHANNELS, 1000),
    "referrals": [0] * len(GROUPS),
    **dict.fromkeys(["market_budget_drift", "quality_drift", "budget_drift"], 0),
}
STILL = {
    "start.quality": 0.6,
    "calendar": {"weekday_factor": [1] * 7, "monthday_factor": [1] * 30},
    "traits.low_steepness": {"least": 1, "mean_excess": 0},
    "traits.high_steepness": {"least": 2, "mean_excess": 0},
    "traits.monthly_usage_spread": 0,
    "traits.first_impression": [1, 1],
    "leads.monthly_channel_noise": 0,
    "reputation": {"daily_gain": 0, "loss_jitter": [1, 1]},
    "service": {"outage_base": 0, "outage_min": 0},
    "issues.max_chance": 0,
    "enterprise": {"opening_share": [0.75, 0], "delay_sd_min": 0},
    "development.daily_noise": 0,
    "economy": {"start": 50, "long_run_mean": 50, "amplitude": 0, "daily_sd": 0},
    "competitor.enabled": False,
    "surges.daily_chance": 0,
    "judge.noise": 0,
    "ceo_posts.views_log_sd": 0,
    "groups.S1": _ALIKE | {"quality_floor": [0.1, 0], "usage": [100, 0], "attrition": [0, 0]},
    "groups.E1": _ALIKE
    | {"quality_floor": [0.3, 0], "usage": [10, 0], "seats": [100, 100], "seat_drift": 0}
    | {"reply_delay": [2, 0], "turn_limit": [6, 0], "attrition": [0, 0]},
}


def still_game(changes=None, **options):
    """Plan A costs $50, and the others are out of reach."""
    sim = Simulation.create(scenario=STILL, changes=changes, **options)
    sim.pricing.set_prices(A=50, B=500, C=500)
    sim.pricing.set_model_tiers(A=4, B=4, C=4)
    sim.pricing.set_usage_quotas(A=10_000, B=10_000, C=10_000)
    sim.infrastructure.set_capacity_tier(2)
    return sim


def november_game(changes=None, **options):
    return still_game(changes, rules="2026-11", **options)


def hardened_game(changes=None, **options):
    return still_game(changes, rules="hardened", **options)


def required(price, floor, budget=100, span=0.4):
    """The participation curve, with the still world's steepnesses."""
    share = price / budget
    if share < 0.5:
        return floor + span / 2 / (1 + math.exp(-10 * (share - 0.25)))
    return floor + span if share > 1 else floor + span / 2 + span / 2 / (1 + math.exp(-20 * (share - 0.75)))


def loyalty(tenure_days):
    return 0.05 * math.log(1 + tenure_days / 30)


def advertise(sim, group="S1", dollars=40, channel="linkedin"):
    """Play one day of advertising, and return the ids of its leads."""
    sim.marketing.set_targeted_ad_spend({channel: {group: dollars}})
    sim.step()
    sim.marketing.set_targeted_ad_spend({})
    (arrived,) = events(sim, LeadsArrived, sim.day)
    return range(arrived.first_id, arrived.first_id + len(arrived.leads))


def one_lead(sim):
    """Play a day, and keep one enterprise lead of those it brings."""
    lead, *others = advertise(sim, "E1")
    sim.enterprise.reject_enterprise_deal(others)
    return lead


def one_account(sim, price=70):
    """Play three days, at the end of which an account has signed for plan A. Its relationship is 0.6."""
    account = one_lead(sim)
    assert offer(sim, account, ["A", price]) == ("accepted", "A", price)
    return account


def offer(sim, customer_id, *options):
    """Send an offer, wait the two days, and return the answer."""
    sim.enterprise.send_enterprise_deal([[customer_id, list(options)]])
    sim.step(2)
    (move,) = [move for move in moves(sim, sim.day) if move.customer_id == customer_id]
    kind = MoveKind(move.kind).name.lower()
    return kind if kind == "walked_away" else (kind, PLANS[move.plan], move.price)


def threads(sim):
    return [thread["thread_type"] for thread in sim.enterprise.list_negotiations()["negotiations"]]


def dated(sim, kind, from_day=0):
    return list(sim._run.history.events(frozenset({kind}), from_day))


def events(sim, kind, from_day=0):
    return [event for _, event in dated(sim, kind, from_day)]


def moves(sim, from_day=0):
    return [move for event in events(sim, EnterprisesMoved, from_day) for move in Move.each(event.moves)]


def payments(sim, customer_id):
    """Dollars paid, by day."""
    bills = [(day, bill) for day, event in dated(sim, BillsPaid) for bill in Bill.each(event.bills)]
    return {day: b.amount_cents / 100 for day, b in bills if b.customer_id == customer_id and not b.suspended}


def feed(sim, kind):
    """The day, id and facts of each post of a kind."""
    published = dated(sim, PostsPublished)
    posts = [(day, number, post) for day, event in published for number, post in enumerate(event.posts, event.first_id)]
    return [entry for entry in posts if entry[2].kind == kind]


def tonight(sim, group="S1"):
    """A group's totals at the close of the day, hidden ones included."""
    (closed,) = events(sim, DayClosed, sim.day)
    return next(row for row in GroupDay.each(closed.groups) if GROUPS[row.group] == group)


def about_poisson(count, mean):
    return abs(count - mean) < 4 * math.sqrt(mean)
