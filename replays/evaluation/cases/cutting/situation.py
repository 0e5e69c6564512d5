"""A case's situation: the company in brief, the facts that its domain's levers turn on, and the question.

The texts keep clear of the verbs that criteria start with.
"""

from collections.abc import Callable

from ceosim.domain.names import CHANNELS
from ceosim.replays.evaluation.cases.cutting.view import RECENT_DAYS, View
from ceosim.replays.evaluation.cases.cutting.wording import about, channel_name, daily, how_many, listed
from ceosim.replays.output.money import rough_dollars

_INCOME = ("subscription_payment", "ad_revenue")
_DISCOUNTS = ("lead_promotion", "promotion")
_COST_NAMES = {
    "lead_acquisition_cost": "handling leads",
    "research_project": "R&D projects",
    "market_research": "market research",
    "group_research": "customer studies",
}


def situation(view: View, domain: str, until: int) -> str:
    """The text that puts a domain's question to the reader."""
    question, *paragraphs = _BRIEFS[domain]
    facts = [" ".join(filter(None, (fact(view) for fact in paragraph))) for paragraph in paragraphs]
    ask = (
        f"{question} What you decide today stands, with no further decisions, for {until - view.board['day']} days. "
        f"The board will judge you by cash on day {until}."
    )
    return "\n\n".join([f"{_company(view)} {_plans(view)}", *facts, ask])


def _company(view: View) -> str:
    board = view.board
    customers = how_many(board["individual_subscribers"], "subscriber")
    if board["enterprise_accounts"]:
        customers += f" and {how_many(board['enterprise_accounts'], 'enterprise account')}"
    worth = f", worth {rough_dollars(board['mrr'])} a month" if board["mrr"] else ""
    return (
        f"You run NovaMind, an AI service sold by subscription. On day {board['day']} it has "
        f"{rough_dollars(board['cash'])} in cash and {customers}{worth}."
    )


def _plans(view: View) -> str:
    if not view.prices:
        return "Plans A, B and C have yet to be priced."
    plans, prices = listed(view.prices), listed(map(rough_dollars, view.prices.values()))
    held = listed(f"{view.subscribers_by_plan.get(plan, 0):,}" for plan in view.prices)
    if len(view.prices) == 1:
        return f"Only plan {plans} has a price: {prices} a month."
    listing = " before discounts" if any(any(view.settings[name].values()) for name in _DISCOUNTS) else ""
    return f"Plans {plans} cost {prices} a month{listing}" + (
        f" and have {held} customers." if view.board["mrr"] else "."
    )


def _recently(view: View) -> str:
    return "In the last four weeks" if view.board["day"] >= RECENT_DAYS else "So far"


def _accounts(view: View) -> str:
    costs = sorted((amount, name) for name, amount in view.booked.items() if amount < 0)
    income, spent = sum(view.booked.get(name, 0) for name in _INCOME), -sum(amount for amount, _ in costs)
    largest = [f"{_COST_NAMES.get(name, name)} ({rough_dollars(-amount)})" for amount, name in costs[:3]]
    funnel = _funnel(view, "In that time")
    chiefly = f", chiefly on {listed(largest)}" if costs else ""
    return f"{_recently(view)} it took in {rough_dollars(income)} and spent {rough_dollars(spent)}{chiefly}. {funnel}"


def _funnel(view: View, when: str | None = None) -> str:
    leads = (
        f"{how_many(view.leads, 'lead')} brought {how_many(view.sign_ups, 'sign-up')}"
        if view.leads
        else "no leads came"
    )
    return f"{when or _recently(view)}, {leads}, and {how_many(view.cancellations, 'subscriber')} cancelled."


def _main_group(view: View) -> str:
    group = view.groups[0]
    budget = rough_dollars(round(group.estimates["willingness_to_pay"]))
    role = "The largest customer group is" if group.subscribers else "One possible market is"
    return f"{role} {group}, thought to pay up to {budget} (give or take {group.noise.lstrip('±')})."


def _development(view: View) -> str:
    aimed, main = view.aimed_development, view.groups[0].id
    others = sum(amount for group, amount in aimed.items() if group != main)
    return (
        f"General development gets {daily(view.settings['daily_spend']['development'])}, and development aimed at "
        f"{main} gets {daily(aimed.get(main, 0))}" + (f", beside {daily(others)} for other groups." if others else ".")
    )


def _operations(view: View) -> str:
    spend, issues = view.settings["daily_spend"]["operations"], how_many(view.board["open_issues"], "support issue")
    return f"Operations get {daily(spend)}, with {issues} open."


def _ad_budget(view: View) -> str:
    return f"Advertising gets {daily(view.ad_budget)}."


def _advertising(view: View) -> str:
    lines = [(amount, ch, group) for ch, groups in view.advertising.items() for group, amount in groups.items()]
    if not lines:
        return _ad_budget(view)
    amount, channel, group = max(lines)
    share = "all of it" if amount == view.ad_budget else f"the largest part ({rough_dollars(amount)})"
    return f"Advertising gets {daily(view.ad_budget)}, {share} for {channel_name(channel)} to {group}."


def _channels(view: View) -> str:
    unused = [channel_name(channel) for channel in CHANNELS if channel not in view.advertising]
    return f"Nothing goes to {listed(unused, 'or')}." if unused else ""


def _discounts(view: View) -> str:
    first, every = (view.settings[name]["global"] for name in _DISCOUNTS)
    aimed = any(given for name in _DISCOUNTS for scope, given in view.settings[name].items() if scope != "global")
    besides = " Some customers get targeted discounts." if aimed else ""
    if not first and not every:
        return f"There is no general discount, on first bills or on renewals.{besides}"
    on_first, on_renewals = rough_dollars(first), rough_dollars(every)
    return f"The general discount is {on_first} on a first bill and {on_renewals} on renewals.{besides}"


def _product_ads(view: View) -> str:
    strength = view.settings["ads_strength"]["global"]
    state = f"run at a strength of {strength:g} out of 1" if strength else "are switched off"
    return f"In-product ads, which earn money but annoy users, {state}."


def _capacity(view: View) -> str:
    now, tiers = view.settings["capacity_tier"], view.costs["capacity_tiers"]
    near = {tier: tiers[str(tier)] for tier in (now - 1, now, now + 1) if str(tier) in tiers}
    sizes = listed(about(tier["capacity_units"]) for tier in near.values())
    costs = listed(rough_dollars(tier["cost_per_day"]) for tier in near.values())
    return (
        f"Customers use {about(view.daily_units)} units a day, on capacity tier {now}. "
        f"Tiers {listed(near)} serve {sizes} units for {costs} a day."
    )


def _models(view: View) -> str:
    tiers, quotas = view.settings["model_tiers"], view.settings["usage_quotas"]
    models = view.costs["model_tiers"].values()
    return (
        f"Plans {listed(tiers)} run on model tiers {listed(tiers.values())}, with daily quotas of "
        f"{listed(f'{quota:,}' for quota in quotas.values())} units. Tiers 1 to {len(models)} cost "
        f"{listed(rough_dollars(1000 * model['cost_per_usage_unit']) for model in models)} per thousand units, and "
        f"multiply quality by {listed(format(model['quality_multiplier'], 'g') for model in models)}."
    )


def _usage(view: View) -> str:
    customers = sum(view.subscribers_by_plan.values())
    return f"The average customer uses {about(view.daily_units / customers)} units a day." if customers else ""


def _quality(view: View) -> str:
    group = view.groups[0]
    delivered = view.board["quality"]["by_group"][group.id]
    return (
        f"For {group.id} the plans deliver a quality of {listed(f'{delivered[plan]:.2f}' for plan in 'ABC')}, where "
        f"early research put the least acceptable near {group.estimates['quality_floor_q_min']:.2f}."
    )


def _project(view: View) -> str:
    project = view.project
    if project["in_progress"]:
        return f"A tier {project['tier']} R&D project is under way."
    return (
        f"A tier {project['tier']} R&D project costs {rough_dollars(project['cost'])}, takes a month or more "
        f"and adds about {project['mean_quality_boost']:g} to quality."
    )


def _market(view: View) -> str:
    groups, quality = view.groups, view.board["quality"]["by_group"]
    return (
        f"{listed(groups)} have {listed(f'{group.subscribers:,}' for group in groups)} subscribers. Rough estimates "
        "have them paying up to "
        f"{listed(rough_dollars(round(group.estimates['willingness_to_pay'])) for group in groups)} "
        f"and needing a quality of {listed(format(group.estimates['quality_floor_q_min'], '.2f') for group in groups)}"
        f"; your best plan gives them {listed(format(max(quality[g.id][p] for p in 'ABC'), '.2f') for g in groups)}."
    )


def _news(view: View) -> str:
    return f"From the news: “{view.news}”" if view.news else ""


Paragraph = tuple[Callable[[View], str], ...]

_BRIEFS: dict[str, tuple[str, Paragraph, Paragraph]] = {
    "finance": (
        "Review the prices and each line of the budget.",
        (_accounts, _main_group),
        (_development, _ad_budget, _operations, _capacity),
    ),
    "marketing": (
        "Decide whom to market to, where, and with what offer.",
        (_funnel, _market),
        (_advertising, _channels, _discounts, _product_ads),
    ),
    "business": (
        "Decide which markets to serve, at what prices, and on what scale.",
        (_funnel, _market),
        (_ad_budget, _development, _operations, _capacity),
    ),
    "product": (
        "Decide what each plan offers, and what to invest in the product.",
        (_models, _usage, _product_ads),
        (_main_group, _quality, _development, _project, _news),
    ),
}
