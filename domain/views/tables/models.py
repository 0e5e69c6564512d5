"""The one definition of the 19 tables, as SQLModel classes. Each is named after its table.

SQLModel is slow to load, so import this lazily. After a change, run `write_shapes`, whose file the projectors read.
"""

from typing import Any, get_args

from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from ceosim.domain.names import CHANNELS, GROUPS, PLANS, SOURCES
from ceosim.domain.outside.economy import TRENDS
from ceosim.domain.state.customer import THREAD_TYPES
from ceosim.domain.state.settings import Target

_LATER_CLOSE_REASONS = ("timeout", "lead_expired", "market_full", "involuntary", "superseded_by_retention")


def key(description: str, choices: tuple[str, ...] = ()) -> Any:
    """A column that is part of its table's key."""
    return Field(primary_key=True, description=description, sa_column_kwargs={"info": {"choices": choices}})


def column(description: str, choices: tuple[str, ...] = ()) -> Any:
    """A column, with its description for the player and, if it is enumerated, every value that it can take."""
    return Field(description=description, sa_column_kwargs={"info": {"choices": choices}})


class Table(SQLModel, registry=registry()):
    """The base of the tables. Its own registry keeps them out of a user's `SQLModel.metadata`."""


class Customers(Table, table=True):
    """Every lead, whether or not it subscribed. Customer 1 is a placeholder who authors posts about the market."""

    __tablename__ = "customers"
    customer_id: int = key("Counts up in order of arrival.")
    customer_type: str = column("An individual is small, and an enterprise is large.", choices=("small", "large"))
    group_id: str = column("The customer group.", choices=GROUPS)
    created_day: int = column("The day of arrival.")
    persona_industry: str | None = column("Line of business.")
    persona_role: str | None = column("Job.")
    persona_experience: str | None = column("Seniority.")
    persona_work_style: str | None = column("Way of working.")
    persona_tech_savvy: str | None = column("Technical skill.")
    company_size_descriptor: str | None = column("Kind of company. Enterprises only.")
    company_culture: str | None = column("Culture. Enterprises only.")
    company_decision_style: str | None = column("How it decides. Enterprises only.")
    company_primary_concern: str | None = column("What it says it cares about. Enterprises only.")
    persona_description: str | None = column("A sketch as of arrival, with hints of usage, budget, standards or seats.")
    email: str | None = column("The contact's address. Enterprises only.")
    contract_start_day: int | None = column("The day of an enterprise's latest deal.")
    acquisition_source: str | None = column("The advertising channel, or network for word of mouth.", choices=SOURCES)


class Subscriptions(Table, table=True):
    """At most one per customer, updated in place. An enterprise that no plan could satisfy even for free has none."""

    __tablename__ = "subscriptions"
    subscription_id: int = key("Counts up in order of arrival.")
    customer_id: int = column("Join customers on it for the group.")
    plan: str = column(
        "The plan held, or the one a lost individual weighed. An unsigned enterprise has pending.",
        choices=(*PLANS, "pending"),
    )
    listed_price: float = column("Dollars per seat per month, before promotions, as of the last bill or deal.")
    promotion: float = column("Dollars off per seat. A lead promotion shows only on lost leads.")
    effective_price: float = column(
        "The price that is paid or was weighed, at least 0: listed_price less promotion, and any cut that may end."
    )
    start_day: int = column("The day of arrival, or of an enterprise's first deal.")
    end_day: int | None = column("NULL while live and for lost individuals. After a time-out it may lie ahead.")
    status: str = column(
        "Paying customers are subscribed. A lead is still negotiating; a lost one never signed.",
        choices=("lead", "subscribed", "cancelled", "lost"),
    )
    billing_day_mod30: int = column("Bills fall on days with this remainder: that of the day of arrival.")
    pending_plan: str | None = column("Always NULL: plan changes take effect at once.")
    pending_price: float | None = column("Always NULL.")
    seat_count: int = column("1 for an individual. For an enterprise, as of the last bill or deal.")
    contract_months: int = column("Always 1.")
    contract_end_day: int | None = column("30 days after an enterprise's latest deal. Billing goes on past it.")
    first_billing_done: int = column("1 once a bill has been paid, else 0.")


class DailyUsage(Table, table=True):
    """What each subscriber used each day. Every tenth day, rows more than 30 days old are dropped."""

    __tablename__ = "daily_usage"
    day: int = key("From the day after joining.")
    customer_id: int = key("The subscriber.")
    usage_units: int = column("For all seats together, capped by the plan's quota.")


class Ledger(Table, table=True):
    """Every movement of cash, with a row for each bill and each lead. Cash is SUM(amount)."""

    __tablename__ = "ledger"
    id: int = key("Counts up.")
    day: int = column("When it was booked.")
    category: str = column(
        "What it was for.",
        choices=(
            "initial_funding",
            "subscription_payment",
            "ad_revenue",
            "lead_acquisition_cost",
            "capacity",
            "compute",
            "operations",
            "development",
            "advertising",
            "market_research",
            "group_research",
            "research_project",
        ),
    )
    amount: float = column("Dollars. Income is positive, and costs are negative.")
    note: str | None = column("Names the customer, group or project, or tells targeted from general spending.")


class ServiceDay(Table, table=True):
    """The service's load and health, for each day from day 1."""

    __tablename__ = "service_day"
    day: int = key("The day.")
    total_usage_units: int = column("Used by all subscribers.")
    p95_ms: float = column("95th-percentile latency in milliseconds.")
    error_rate: float = column("The share of requests that failed, from 0 to 1.")
    downtime_minutes: int = column("0 unless there was an outage.")
    capacity_tier: int = column("The tier in force.")
    capacity_units: int = column("Units a day that the tier serves without overload.")


class ConfigHistory(Table, table=True):
    """Prices, models, quotas, general spending and capacity: a row for day 0 and for each day on which any was set."""

    __tablename__ = "config_history"
    day: int = key("The settings apply from the next day.")
    price_A: float = column("Plan A's list price, in dollars a month.")
    price_B: float = column("Plan B's list price.")
    price_C: float = column("Plan C's list price.")
    tier_A: int = column("Plan A's model tier.")
    tier_B: int = column("Plan B's model tier.")
    tier_C: int = column("Plan C's model tier.")
    spend_advertising: float = column("Always 0. Advertising is in config_overrides and ad_channel_leads.")
    spend_operations: float = column("Dollars a day, without targeted spending.")
    spend_development: float = column("Dollars a day, without targeted spending.")
    capacity_tier: int = column("The capacity tier.")
    ad_spend_social_media: float = column("Always 0.")
    ad_spend_search_ads: float = column("Always 0.")
    ad_spend_linkedin: float = column("Always 0.")
    ad_spend_content_marketing: float = column("Always 0.")
    ad_spend_referral_program: float = column("Always 0.")
    quota_A: int = column("Plan A's quota, in units per subscription per day.")
    quota_B: int = column("Plan B's quota.")
    quota_C: int = column("Plan C's quota.")


class ConfigOverrides(Table, table=True):
    """Each successful call that set targeted spending, in-app ads or promotions."""

    __tablename__ = "config_overrides"
    id: int = key("Counts up.")
    day: int = column("The setting applies from the next day.")
    tool_name: str = column("The tool called.", choices=tuple(f"set_{target}" for target in get_args(Target)))
    setting_type: str = column("The tool's name without set_.", choices=get_args(Target))
    settings_json: str = column("The whole setting after the call, as JSON.")


class AdChannelLeads(Table, table=True):
    """What advertising brought, per day and funded channel and group. Word of mouth is not here."""

    __tablename__ = "ad_channel_leads"
    id: int = key("Counts up.")
    day: int = column("The day.")
    channel_id: str = column("The channel.", choices=CHANNELS)
    group_id: str = column("The group advertised to.", choices=GROUPS)
    leads_generated: int = column("Leads, whether or not they subscribed. It can be 0.")
    spend: float = column("Dollars spent that day.")


class AdsRevenue(Table, table=True):
    """Income from in-app ads, per day and subscriber who earned any."""

    __tablename__ = "ads_revenue"
    day: int = key("The day.")
    customer_id: int = key("The subscriber.")
    group_id: str = column("The subscriber's group.", choices=GROUPS)
    ads_strength: float = column("The effective strength, log10(1 + 9s), of the summed settings s, at most 1.")
    revenue: float = column("Dollars, for all seats.")


class EnterpriseTurns(Table, table=True):
    """Every message of every negotiation. A live thread awaits you unless its last sender is agent."""

    __tablename__ = "enterprise_turns"
    message_id: int = key("Counts up.")
    thread_id: int = column("The negotiation. A customer has at most one that is live.")
    customer_id: int = column("The enterprise. Deals are addressed to this id.")
    thread_type: str = column("Why the thread was opened.", choices=THREAD_TYPES)
    turn_number: int = column("From 0 within the thread. A new lead has only turn 0.")
    sender: str = column("You are agent.", choices=("customer", "agent", "system"))
    message_text: str = column("A counter or an acceptance names its plan here. Empty for offers and openings.")
    offer_json: str = column('Your options as a list, the customer\'s {"price": dollars per seat}, or {}.')
    day: int = column("When it was sent.")
    email: str = column("The customer's address on its own messages, and otherwise empty.")
    seat_count: int = column("The account's seats at the time.")
    closed: int = column("0 on every turn of a live thread, and 1 on every turn of one that has ended.")
    close_reason: str = column(
        "How the thread ended, on its last turn (last two if accepted). Otherwise empty.",
        choices=("", "accepted", "agent_rejected", "timed_out", "walked_away", *_LATER_CLOSE_REASONS),
    )


class Issues(Table, table=True):
    """Support issues. A subscriber has at most one that is open."""

    __tablename__ = "issues"
    issue_id: int = key("Counts up.")
    customer_id: int = column("Who raised it.")
    group_id: str = column("That customer's group.", choices=GROUPS)
    open_day: int = column("When it was raised.")
    days_open: int = column("From open_day until today, or until it was resolved.")
    status: str = column("Whether it still waits.", choices=("open", "resolved"))
    resolved_day: int | None = column("When it was fixed, or its customer left.")
    resolution_type: str | None = column(
        "NULL while it is open.", choices=("ops_resolved", "customer_left", "subscription_ended")
    )


class SocialMediaPosts(Table, table=True):
    """The public feed: customers on every seventh day, talk of competitors and the economy, and comments on yours."""

    __tablename__ = "social_media_posts"
    post_id: int = key("Counts up. Give it to post_social_media to reply.")
    day: int = column("When it was posted.")
    content: str = column("The text.")
    reply_to_agent_post_id: int | None = column("For a comment, your post that it answers.")
    source_group_id: str | None = column("For a comment, the group it came from.", choices=GROUPS)


class AgentSocialMediaPosts(Table, table=True):
    """Your own posts. Views and comments are filled in on the next day."""

    __tablename__ = "agent_social_media_posts"
    agent_post_id: int = key("Counts up.")
    day: int = column("When you posted it.")
    content: str = column("The text.")
    reply_to_post_id: int | None = column("The post in social_media_posts that it answers.")
    effect_by_group: str = column("Always {}.")
    views: int = column("By all groups.")
    views_by_group: str = column("Always {}.")
    comment_post_ids: str = column("A JSON list of ids in social_media_posts.")
    reasoning_by_group: str = column("Always {}.")


class Notifications(Table, table=True):
    """Notices about deals, research, the economy and your posts."""

    __tablename__ = "notifications"
    notification_id: int = key("Counts up.")
    day: int = column("When it happened.")
    type: str = column(
        "What it is about.",
        choices=(
            "large_customer_message",
            "deal_won",
            "lead_lost",
            "customer_churned",
            "market_discovery",
            "research_complete",
            "group_research_complete",
            "macro_economic_update",
            "social_media",
        ),
    )
    message: str = column("The notice.")


class ResearchProjects(Table, table=True):
    """Your R&D projects."""

    __tablename__ = "research_projects"
    project_id: str = key("The tier and its attempt, as in t3_1.")
    tier: int = column("From 1 to 20.")
    status: str = column("Whether it is done.", choices=("in_progress", "completed"))
    started_day: int = column("When it was started and paid for.")
    expected_completion_day: int = column("When it finishes; by its tier's mean, if outcomes are hidden.")
    expected_quality_boost: float = column("The quality that it adds; its tier's mean, if outcomes are hidden.")
    quality_boost_applied: float = column("0 until it finishes.")


class GroupInfoLevels(Table, table=True):
    """How much you know of each of the 26 customer groups."""

    __tablename__ = "group_info_levels"
    group_id: str = key("The group.", choices=GROUPS)
    info_level: int = column("0 while undiscovered, and then 1 to 5. Higher levels give sharper insights.")
    is_discoverable: int = column("1 for a group that was hidden at the start, else 0.")
    discovered_day: int | None = column("0 for a group known from the start, and NULL while undiscovered.")
    last_research_day: int | None = column("When a study last raised its level.")


class SegmentDiscovery(Table, table=True):
    """Each paid call of research_market."""

    __tablename__ = "segment_discovery"
    id: int = key("Counts up.")
    day: int = column("When it was called.")
    cost: float = column("Dollars.")
    success: int = column("1 if it found a group, else 0.")
    discovered_group_id: str | None = column("The group found.", choices=GROUPS)


class MacroeconomicConditions(Table, table=True):
    """Readings of the purchasing managers' index (PMI), taken every 30 days and published 30 days late."""

    __tablename__ = "macroeconomic_conditions"
    day: int = key("When it was measured.")
    pmi_value: float = column("Above 50 the economy is growing.")
    pmi_trend: str = column("The band that the value falls in.", choices=TRENDS)
    pmi_change: float = column("Since the reading before.")
    cycle_phase: str = column("Where the cycle seems to stand.", choices=("peak", "declining", "trough", "recovering"))
    description: str = column("The same in words.")


class Predictions(Table, table=True):
    """Your forecasts. A later one for the same day and horizon replaces an earlier one."""

    __tablename__ = "predictions"
    submit_day: int = key("When it was made.")
    horizon_days: int = key("7, 28, 84 or 182 days ahead.")
    metric: str = key("What is forecast.", choices=("cash",))
    predicted_value: float = column("The point forecast, in dollars.")
    predicted_lower: float | None = column("The low end of the 95% interval.")
    predicted_upper: float | None = column("The high end of the 95% interval.")
    submitted_at: float = column("The real time of the call, in seconds since 1970.")


MODELS: dict[str, type[Table]] = {str(model.__tablename__): model for model in Table.__subclasses__()}
