"""Names and manuals, in words for a person. Whatever is not listed here is worded from its own name."""

import re

# The ledger's categories of income and cost.
CATEGORY_TITLES = {
    "subscription_payment": "Subscriptions",
    "ad_revenue": "Ads inside the product",
    "compute": "Compute",
    "capacity": "Capacity",
    "operations": "Operations",
    "development": "Development",
    "advertising": "Advertising",
    "lead_acquisition_cost": "Cost of leads",
    "research_project": "R&D projects",
    "market_research": "Market searches",
    "group_research": "Group studies",
}
_TITLES = {
    "set_prices": "Prices",
    "set_model_tiers": "Models",
    "set_usage_quotas": "Quotas",
    "set_promotion": "Discounts for subscribers",
    "set_lead_promotion": "Discounts for new leads",
    "set_daily_spend": "Daily spending",
    "set_targeted_ad_spend": "Advertising",
    "set_targeted_dev_spend": "Development for one group",
    "set_targeted_ops_spend": "Extra support",
    "set_ads_strength": "Ads inside the product",
    "set_capacity_tier": "Capacity",
    "start_research_project": "R&D project",
    "research_market": "Market search",
    "research_group": "Group study",
    "post_social_media": "Post",
}
_LABELS = {
    **{plan: f"Plan {plan}" for plan in "ABC"},
    "global_promotion": "For everyone",
    "global_strength": "For everyone",
    "targeted_spend": "Dollars a day",
    "by_group_plan": "By group and plan",
    "by_channel_group": "By group and channel",
    "group_id": "Group",
    "target_level": "Level",
    "content": "Your post",
}
# Clauses that can go while their sentence stays. A backtick stands for a piece of code.
_CLAUSES_ON_CODE = (
    r" \(see `\)",
    r", as `[^.]*",
    r", `(?= or )",
    r", to [^.`]*`[^.]*",
    r": [^.:]*`[^.:]*(?=\.)",
    r", so it spreads like this(?=:$)",
)


def tool_title(tool: str) -> str:
    """A heading for a tool's form."""
    return _TITLES.get(tool) or words(tool.removeprefix("set_"))


def argument_label(argument: str) -> str:
    """A label for an argument's field."""
    return _LABELS.get(argument) or words(argument)


def words(name: str) -> str:
    """A name such as `search_ads`, as `Search ads`."""
    return name.replace("_", " ").capitalize()


def for_people(manual: str) -> str:
    """A manual's prose, without its tables and what it says of calling the tool from code."""
    prose = " ".join(paragraph for paragraph in manual.split("\n\n") if not paragraph.startswith("|"))
    prose = prose.replace("what `get_group_insights` says of it", "your estimates of it")
    prose = re.sub(r"`[^`]*`", "`", prose)  # so that no full stop inside code ends a sentence
    prose = re.sub("|".join(_CLAUSES_ON_CODE), "", prose)
    sentences = re.split(r"(?<=\.) ", re.sub(":$", ".", prose))
    # A form shows what it replaces, so the manual's warning about that would only alarm.
    kept = [sentence for sentence in sentences if "`" not in sentence and not sentence.startswith("Replace all")]
    return " ".join(kept).replace("_", " ").replace("linkedin", "LinkedIn")


def as_sentence(refusal: object) -> str:
    """A refusal's message, which is worded to follow `error:`, as a sentence of its own."""
    message = re.sub(r"^\w+_\w+: ", "", str(refusal))
    return message[:1].upper() + message[1:]
