"""Every seventh day a few customers post. Strong feelings, trouble and size make one likelier to."""

from bisect import bisect_right
from enum import IntEnum
from itertools import starmap

from ceosim.domain.customers.demand import demand_on, quota_for
from ceosim.domain.customers.renewal import Renewal, SubscribersReconsidered, Verdict
from ceosim.domain.enterprise.negotiation import EnterprisesMoved
from ceosim.domain.enterprise.threads import Move
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.play import Phase, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.social.posts import SENTIMENTS, Post, Sentiment, draw_wording, publish
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Echo, ThreadType, whole_seats
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.clock import Process
from ceosim.engine.dice import Draws, finishing_time, uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.prefetching import in_turn
from ceosim.engine.kernels.records import Indexes, Record, Rows


class Subject(IntEnum):
    """What a customer's post is about. The names, in lower case, are stored with posts."""

    NOBODY = 0  # a place on the shortlist that is still free
    OVERLOAD = 1
    OUTAGE = 2
    ISSUE = 3
    QUOTA = 4
    BETTER = 5
    WORSE = 6
    GENERAL = 7
    LEFT = 8


_SUBJECT_NAMES = [subject.name.lower() for subject in Subject]


class Author(Record):
    """A candidate to write a post.

    Candidates race at speeds that are their weights, so the first are a weighted sample.
    """

    time: float
    origin: int
    customer_id: int
    group: int
    subject: int
    satisfaction: float


def customer_posts(play: Play) -> Process:
    """The process that picks the week's authors, among subscribers and then that day's leavers, and posts for them."""
    world = play.world
    while world.scenario.customer_posts.per_week:
        yield play.clock.every(WEEK_DAYS, Phase.GRIEVANCES)
        shortlist, key = Author.rows(world.scenario.customer_posts.per_week), play.key("authors")
        shortlist["time"][:] = float("inf")
        roster = world.roster
        _enter_subscribers(
            shortlist,
            roster.rows,
            roster.subscribers,
            world.business,
            world.settings_record,
            world.scenario_record,
            key,
        )

        yield play.clock.next(Phase.CUSTOMER_POSTS)
        for event in play.today:
            if isinstance(event, SubscribersReconsidered):
                _enter_leavers(shortlist, event.renewals, world.scenario_record, key)
            elif isinstance(event, EnterprisesMoved):
                _enter_lost_accounts(shortlist, event.moves, world.scenario_record, key)
        if len(world.echoes):
            _enter_echoes(shortlist, world.echoes, world.business, world.scenario_record, key)
        keys = play.key("customer's post"), play.key("leaver's post")
        authors = starmap(Author, shortlist.tolist())
        publish(play, [_post(author, world.scenario, *keys) for author in authors if author.subject])


def _post(author: Author, scenario: Scenario, customers_key: int, leavers_key: int) -> Post:
    figures, has_left = scenario.customer_posts, author.subject == Subject.LEFT
    draws = Draws(leavers_key if has_left else customers_key, author.origin)
    chances = figures.sentiment_chances[bisect_right(figures.mood_from, author.satisfaction)]
    wording = draw_wording(draws)
    sentiment: Sentiment = "negative" if has_left else SENTIMENTS[draws.weighted(chances)]
    subject = _SUBJECT_NAMES[author.subject]
    return Post("customer", wording, sentiment, subject, author.customer_id, author.origin, author.group)


@inlined
def _race(shortlist: Rows[Author], weight: float, chance: float, origin: int, customer_id: int, group: int) -> int:
    """Put a candidate in its place on the shortlist, and return that place, or -1."""
    place = len(shortlist) - 1
    time = finishing_time(chance, weight, shortlist[place].time)
    if time >= shortlist[place].time:
        return -1
    while place > 0 and shortlist[place - 1].time > time:
        shortlist[place] = shortlist[place - 1]
        place -= 1
    author = shortlist[place]
    author.time, author.origin, author.customer_id, author.group = time, origin, customer_id, group
    author.subject = Subject.LEFT.value
    return place


@inlined
def _urge_to_post(
    customer: Customer, business: Business, settings: SettingsRecord, scenario: Scenario
) -> tuple[float, int]:
    """A subscriber's weight, and what they would write about."""
    figures, satisfaction = scenario.customer_posts, customer.satisfaction
    swing = satisfaction - customer.previous_satisfaction
    weight = whole_seats(customer.traits) * (1 + figures.extremity * abs(satisfaction))
    weight *= 1 + figures.anger * min(satisfaction, 0.0) * satisfaction
    weight *= figures.loud_group if scenario.groups[customer.group].loud else 1.0
    weight *= figures.newcomer if business.day - customer.start_day <= figures.newcomer_days else 1.0
    subject = Subject.GENERAL.value
    if abs(swing) >= figures.swing_from:
        weight *= 1 + figures.swing * abs(swing)
        subject = Subject.BETTER.value if swing > 0 else Subject.WORSE.value
    quota = quota_for(whole_seats(customer.traits), settings.plans[customer.plan], scenario)
    over_quota = demand_on(business.day, customer, scenario) > quota
    overloaded, down, waiting = business.overload > 0, business.outage > 0, customer.issue_age_days > 0
    if overloaded:
        subject = Subject.OVERLOAD.value
    elif down:
        subject = Subject.OUTAGE.value
    elif waiting:
        subject = Subject.ISSUE.value
    elif over_quota:
        subject = Subject.QUOTA.value
    count = int(overloaded) + int(down) + int(waiting) + int(over_quota)
    return weight * (1 + figures.per_trouble * count), subject


@kernel
def _enter_subscribers(
    shortlist: Rows[Author],
    customers: Rows[Customer],
    subscribers: Indexes,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
) -> None:
    for row in subscribers:
        customer = in_turn(customers, row)
        weight, subject = _urge_to_post(customer, business, settings, scenario)
        chance = uniform(key, customer.origin, 0)
        place = _race(shortlist, weight, chance, customer.origin, customer.customer_id, customer.group)
        if place >= 0:
            shortlist[place].subject, shortlist[place].satisfaction = subject, customer.satisfaction


@kernel
def _enter_leavers(shortlist: Rows[Author], renewals: Rows[Renewal], scenario: Scenario, key: int) -> None:
    figures = scenario.customer_posts
    for leaver in renewals:
        if leaver.verdict == Verdict.CANCELLED:
            weight = figures.leaver * (1 + figures.leaver_anger * max(0.0, -leaver.satisfaction))
            _race(shortlist, weight, uniform(key, leaver.origin, 1), leaver.origin, leaver.customer_id, leaver.group)


@kernel
def _enter_lost_accounts(shortlist: Rows[Author], moves: Rows[Move], scenario: Scenario, key: int) -> None:
    for move in moves:
        if move.leaves and move.thread_type != ThreadType.NEW_LEAD:
            weight = scenario.customer_posts.lost_account_per_seat * move.seats
            _race(shortlist, weight, uniform(key, move.origin, 1), move.origin, move.customer_id, move.group)


@kernel
def _enter_echoes(
    shortlist: Rows[Author], echoes: Rows[Echo], business: Business, scenario: Scenario, key: int
) -> None:
    for echo in echoes:
        if echo.first_day <= business.day:
            weight = scenario.customer_posts.lost_account_per_seat * echo.seats
            _race(shortlist, weight, uniform(key, echo.origin, 1), echo.origin, echo.customer_id, echo.group)
