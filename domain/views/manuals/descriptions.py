"""What the manuals say of the tools whose figures or rules depend on the scenario.

Any other tool is described by its docstring. Only figures that a player is meant to know belong here: prices,
limits and the spread of what can be bought, and nothing of customers' minds.
"""

import inspect
from collections.abc import Callable, Iterable
from statistics import NormalDist

from ceosim.domain.command import Command
from ceosim.domain.scenario import Scenario

_Describe = Callable[[Scenario], str]
_TOOLS: dict[str, _Describe] = {}

_REPAIRS = {
    "renewal_remembers": "At renewal an individual remembers the last weeks, and a good day does not make up for them.",
    "compute_is_bought_ahead": "Compute is bought ahead: a cut in a model tier or quota is felt at once, but saves "
    "nothing until each subscriber's next billing day.",
    "leavers_see_out_the_month": "An account that leaves in a month that it has paid for keeps its place in the "
    "market, and costs its compute, until that month ends.",
    "markets_fill_by_size": "An enterprise takes up its market in proportion to its seats and budget.",
    "lost_leads_hold_their_place": "An enterprise lead that is lost keeps others out of its place for up to a month.",
    "threats_stop_ads": "An account earns nothing from in-product ads while it is threatening to leave.",
    "bills_stop_at_the_horizon": "A bill covers only the days until the game ends.",
}
_REPAIRS_BY_TOOL = {
    "set_model_tiers": ["compute_is_bought_ahead"],
    "set_usage_quotas": ["compute_is_bought_ahead"],
    "set_ads_strength": ["threats_stop_ads"],
    "reject_enterprise_deal": ["lost_leads_hold_their_place", "leavers_see_out_the_month"],
}


def tool_description(tool: type[Command], scenario: Scenario) -> str:
    """What a player of this scenario is told of a tool. Each paragraph is one line."""
    describe = _TOOLS.get(tool.name())
    paragraphs = inspect.cleandoc(describe(scenario) if describe else tool.__doc__ or "").split("\n\n")
    paragraphs.append(told_repairs(scenario, _REPAIRS_BY_TOOL.get(tool.name(), ())))
    return "\n\n".join(text if text.startswith("|") else " ".join(text.split()) for text in paragraphs if text)


def told_repairs(scenario: Scenario, switches: Iterable[str] = _REPAIRS) -> str:
    """What a player is told of those of `hardened`'s switches that are on. Each sentence follows a space."""
    return "".join(f" {_REPAIRS[switch]}" for switch in switches if getattr(scenario.switches, switch))


def days(count: float) -> str:
    """A number of days, in words such as `1 day` and `30 days`."""
    return f"{count:,g} {'day' if count == 1 else 'days'}"


def launch_talk(scenario: Scenario) -> str:
    """The warning that posts about competitors are not a count of launches."""
    later = scenario.competitor.talk_days
    when = f"on its day and for {days(later)} more" if later else "on its day"
    return f"One launch by a competitor is talked of {when}, so several posts can be about the same launch."


def thread_deadlines(scenario: Scenario) -> str:
    """What comes of a thread that is left unanswered, or that drags on."""
    habits, lost = scenario.enterprise, "and its customer is lost"
    if scenario.switches.failed_talks_keep_accounts:
        lost = "which loses a lead or an account that threatened to leave; any other account stays on its old terms"
    expiry = f" A lead that has not signed {days(habits.lead_expiry_days)} after it arrived is lost."
    deadline = f"A thread left unanswered for {days(habits.timeout_days)} dies, {lost}."
    return deadline + _told_if(habits.lead_expiry_days > 0, expiry)


def project_days(mean: float, sd: float, least: int) -> tuple[int, int, int]:
    """A project's average duration, and those that a tenth and nine tenths of projects are done within.

    A duration is a normal draw that is rounded down and then raised to `least`.
    """
    if not sd:
        return (max(least, int(mean)),) * 3
    unit = NormalDist()
    above = (mean - 0.5 - least) / sd  # rounding down takes off half a day on average
    quick, slow = (max(least, int(mean + sd * unit.inv_cdf(share))) for share in (0.1, 0.9))
    return round(least + sd * (above * unit.cdf(above) + unit.pdf(above))), quick, slow


def _told_if(holds: bool, words: str) -> str:
    return words if holds else ""


def dollars(amount: float) -> str:
    """An amount such as `$25,000` or `$0.50`."""
    return f"${amount:,.0f}" if amount == int(amount) else f"${amount:,.2f}"


def _describes_its_namesake(describe: _Describe) -> _Describe:
    _TOOLS[describe.__name__.removeprefix("_")] = describe
    return describe


@_describes_its_namesake
def _start_research_project(scenario: Scenario) -> str:
    research = scenario.research
    rows = ["| Tier | Listed days | Standard deviation | Real average | 8 in 10 take |", "|---|---|---|---|---|"]
    for number, tier in enumerate(research.tiers[: research.top_tier], 1):
        average, quick, slow = project_days(tier.days.mean, tier.days.sd, research.days_min)
        usual = f"{quick} to {slow}" if slow > quick else quick
        rows.append(f"| {number} | {tier.days.mean:g} | {tier.days.sd:g} | {average} | {usual} |")
    table = "\n    ".join(rows)
    shown = "the real outcome"
    if scenario.switches.project_outcomes_are_hidden:
        shown = "only the tier's means: the real outcome stays hidden until the project finishes"
    return f"""Start an R&D project of a tier from 1 to {research.top_tier}. Its cost is paid at once, and it cannot
    be cancelled.

    Tiers run side by side and can be repeated, but only one project of a tier runs at a time. The duration and the gain
    in quality are drawn now, and the "expected" figures in the result are {shown}. The duration is a normal
    draw around the tier's listed days, but never less than {days(research.days_min)}, so it spreads like this:

    {table}"""


@_describes_its_namesake
def _list_research_projects(scenario: Scenario) -> str:
    return f"""List the {scenario.research.top_tier} R&D tiers, with the cost, `mean_days` and mean gain of each, and
    your projects so far. Free.

    `mean_days` is the centre of a wide draw, and no project takes less than {days(scenario.research.days_min)}. The
    manual of `start_research_project` gives each tier's real average and spread."""


@_describes_its_namesake
def _research_market(scenario: Scenario) -> str:
    return f"""Pay {dollars(scenario.discovery.cost)} for a {100 * scenario.discovery.chance:g}% chance of discovering
    a hidden customer group, which can be used at once.

    The fee is charged on a miss too, and even when no group is left to find. Returns `discovered_group_id` on a hit,
    and `cost` on a miss."""


@_describes_its_namesake
def _research_group(scenario: Scenario) -> str:
    levels = enumerate(scenario.discovery.levels[1:], 2)
    terms = "; ".join(f"{number} costs {dollars(level.cost)} and takes {days(level.days)}" for number, level in levels)
    return f"""Study a known group, to sharpen and update what `get_group_insights` says of it. Paid at once.

    By `target_level`: {terms}. Levels may be skipped. The default is the present level, or 2 if that is higher, so from
    level 2 on it buys a refresh at the full price. One study of a group runs at a time."""


@_describes_its_namesake
def _get_market_overview(scenario: Scenario) -> str:
    delay = scenario.economy.publication_delay_days
    return f"""List the known groups with how well each is known, the number still hidden, and the latest economic
    reading. Free.

    `macroeconomic` is null until the first reading is published on day {1 + delay}. A reading is {days(delay)} old when
    it is published."""


@_describes_its_namesake
def _set_targeted_ad_spend(scenario: Scenario) -> str:
    return f"""Replace all advertising, as `{{channel: {{group: dollars a day}}}}`; `{{group: {{channel: ...}}}}` works
    too.

    This is the only way to advertise. The channels are social_media, search_ads, linkedin, content_marketing and
    referral_program, and their yield differs by group. Every lead also costs {dollars(scenario.leads.cost)}, whatever
    becomes of it."""


@_describes_its_namesake
def _set_targeted_dev_spend(scenario: Scenario) -> str:
    shared, targeted = scenario.development.shared_gain, scenario.development.targeted_gain
    pace = f", {targeted / shared:.2g} times as fast as general development" if shared else ""
    return f"""Replace all development aimed at groups, as `{{group: dollars a day}}`.

    It raises quality for that group alone{pace}. The gain stays when spending stops."""


@_describes_its_namesake
def _post_social_media(scenario: Scenario) -> str:
    return f"""Post up to {scenario.ceo_posts.max_characters:,} characters as the CEO, once a day, optionally in reply
    to a post in the feed. Free.

    Each group judges it on the next day. True news about quality, prices or reliability, or an answer to a fresh
    complaint, brings a few more leads for a few days. Repeating yourself costs leads."""


@_describes_its_namesake
def _get_social_posts(scenario: Scenario) -> str:
    fields = """A post has `post_id`, `day`, `content`, and its author's `group_id`, `customer_type` and `persona_name`.
    Posts about competitors and the economy have no name, and are filed under S1. A comment on your post also has
    `reply_to_agent_post_id`, `source_group_id` and `replying_to_your_post`."""
    if scenario.switches.feed_hides_authors:
        fields = """A post has `post_id`, `day`, `content` and `reply_to_agent_post_id`, and nothing about its author. A
        comment on your post also has `replying_to_your_post`."""
    return f"""Read up to `limit` posts of the last `days` days from the public feed, newest first. Free.

    Returns `posts` and their number, `total`. {fields} {launch_talk(scenario)}"""


@_describes_its_namesake
def _set_prices(scenario: Scenario) -> str:
    billed = "the lower of its old and new price"
    if scenario.switches.price_cuts_can_end:
        billed = "the lower of the price at which it took that plan and the list price, so a cut can be taken back"
    return f"""Set the monthly list price of any of the plans A, B and C, in dollars above 0.

    New leads see it from the next day. An individual who keeps a plan is billed {billed}."""


@_describes_its_namesake
def _set_usage_quotas(scenario: Scenario) -> str:
    user, scope = "subscription", "for the whole account, not per seat"
    if scenario.switches.quotas_are_per_seat:
        user, scope = "seat", "per seat, so an account has it times its seats"
    return f"""Set the units a day that one {user} may use on any of the plans A, B and C.

    The quota is {scope}, and 0 is not "unlimited". It caps compute cost, and a customer who wants more than it allows
    perceives less quality in proportion. {_told_if(scenario.switches.quotas_are_whole, "It is a whole number.")}"""


@_describes_its_namesake
def _set_promotion(scenario: Scenario) -> str:
    switches = scenario.switches
    whose = "off individuals'" if switches.enterprises_get_no_promotion else "per seat off subscribers'"
    leads = "Leads see it too." if switches.leads_see_whole_offer else "Leads do not see it."
    return f"""Take dollars {whose} monthly bills, from each one's next billing day. {leads}
    {_told_if(switches.enterprises_get_no_promotion, "An enterprise always pays the price that it agreed.")}

    The scopes add up: everyone, by group, by customer, and `{{group: {{plan: ...}}}}`. An omitted argument keeps its
    value, a given map replaces the old one, and `{{}}` clears it. No price goes below 0."""


@_describes_its_namesake
def _send_enterprise_deal(scenario: Scenario) -> str:
    habits, switches = scenario.enterprise, scenario.switches
    finality = "An offer stands until it is answered: it can be neither replaced nor withdrawn."
    signing = "A new account is billed on signing, for the days until its billing day."
    no_worse = "An account that is not threatening to leave accepts only a deal that it likes better than its own."
    suspension = "A bill that falls due while an account is threatening to leave is skipped for good."
    return f"""Offer each enterprise up to three options of plan and monthly price per seat. Free.

    `deals` is a list of `[customer_id, [[plan, price], ...]]`, or of
    `{{"customer_id": ..., "offerings": [{{"plan": ..., "price_per_seat": ...}}]}}`. Contracts last one month.
    {_told_if(switches.signing_is_billed, signing)} {_told_if(switches.offers_are_final, finality)}
    The answer comes one or more days later: the account accepts, counters, or walks away, as it also does after too
    many messages. To take a counter, send it back as an offer. An offer to a subscriber with no open thread starts a
    renegotiation{_told_if(not switches.failed_talks_keep_accounts, ", which can lose the account")}.
    {_told_if(switches.accounts_refuse_worse_deals, no_worse)} {thread_deadlines(scenario)} Answering more than
    {days(habits.grace_days)} late costs goodwill. {_told_if(switches.suspension_goes_by_billing_time, suspension)}
    {_batch_result(scenario)}"""


@_describes_its_namesake
def _reject_enterprise_deal(scenario: Scenario) -> str:
    fate = "An account that was threatening to leave does leave; any other keeps its subscription."
    if scenario.quirks.rejected_accounts_stay:
        fate = "An account keeps its subscription, even one that was threatening to leave."
    pending = "A thread cannot be closed while your offer awaits its answer."
    return f"""Close each enterprise's open thread at once. Free.

    `deals` is a list of customer ids, or of `{{"customer_id": ...}}`. A lead is lost. {fate}
    {_told_if(scenario.switches.offers_are_final, pending)} {_batch_result(scenario)}"""


def _batch_result(scenario: Scenario) -> str:
    if scenario.switches.batches_are_all_or_nothing:
        return "Returns `results`. One bad item refuses the whole call, and then nothing changes."
    return "Returns `results`, with `success` or `error` for each item; it is refused if all fail."
