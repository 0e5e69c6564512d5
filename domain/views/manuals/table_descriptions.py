"""What the manuals say of the tables and columns whose meaning depends on the scenario, in place of their models."""

from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.descriptions import days, launch_talk

_FIRST_NAMES = frozenset({"timed_out", "walked_away", "customer_left"})
_LATER_NAMES = frozenset({"timeout", "subscription_ended"})


def table_descriptions(scenario: Scenario) -> dict[str, str]:
    """The descriptions for a scenario, by `table` or `table.column`."""
    economy, switches = scenario.economy, scenario.switches
    described = {
        "macroeconomic_conditions": "Readings of the purchasing managers' index (PMI), taken every "
        f"{days(economy.reading_period_days)} and published {days(economy.publication_delay_days)} late.",
        "research_projects.tier": f"From 1 to {scenario.research.top_tier}.",
        "social_media_posts": "The public feed: customers on every seventh day, talk of competitors and the economy, "
        f"and comments on yours. {launch_talk(scenario)}",
        "subscriptions.contract_end_day": f"{days(scenario.enterprise.contract_days)} after an enterprise's latest "
        "deal. Billing goes on past it.",
    }
    if switches.project_outcomes_are_hidden:
        described["research_projects.expected_completion_day"] = "By the tier's mean. The real day is hidden."
        described["research_projects.expected_quality_boost"] = "The tier's mean. The real gain is hidden."
        described["research_projects.quality_boost_applied"] = "0 until it finishes, and then the real gain."
    if switches.profiles_hide_traits:
        described["customers.persona_description"] = "A sketch as of arrival, with a hint of standards."
    if switches.quotas_are_per_seat:
        described["config_history.quota_A"] = "Plan A's quota, in units per seat per day."
        described["daily_usage.usage_units"] = "For all seats together, capped by the plan's quota times the seats."
    if switches.price_cuts_can_end:
        described["subscriptions.listed_price"] = "Dollars per seat per month, as agreed on taking the plan."
        described["subscriptions.effective_price"] = (
            "listed_price, or an individual's list price at the last bill if lower, less promotion, and at least 0."
        )
    return described


def values_never_taken(scenario: Scenario) -> frozenset[str]:
    """The values that a column has only under other rules."""
    switches = scenario.switches
    occurs = {
        "lead_expired": scenario.enterprise.lead_expiry_days > 0,
        "market_full": switches.full_markets_close,
        "involuntary": switches.departures_use_later_names,
        "superseded_by_retention": switches.retention_comes_first,
    }
    other_names = _FIRST_NAMES if switches.departures_use_later_names else _LATER_NAMES
    return other_names | {value for value, does in occurs.items() if not does}
