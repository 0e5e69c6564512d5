"""The instructions and tools of the `brief` harness: those of `tools`, cut down to fit a small model's context."""

import json
import re
from collections.abc import Iterable

from ceosim.api.direct_tools import ToolSpec
from ceosim.api.episodes.memory import MEMORY_FILE
from ceosim.api.episodes.settings import Settings
from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data
from ceosim.domain.names import CHANNELS
from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.descriptions import days
from ceosim.domain.views.manuals.table_manual import TABLE_NAMES

_INSTRUCTIONS = """\
You are the CEO of NovaMind, which sells subscriptions to an AI product. Your score is the cash on day {days:,}. Cash \
below zero is bankruptcy.

Plans A, B and C each have a price, a model tier and a daily quota. Nobody subscribes until prices and quotas are set. \
Individuals (S1 to S3) and enterprises (E1 to E3) weigh quality against price, and may leave at each monthly bill. \
Advertising brings leads, at ${lead_cost:,.2f} each; its channels are {channels}. Development, R&D and model tiers \
raise quality, and competitors raise what is expected. Usage costs compute and needs capacity. Operations spending \
fixes issues. An enterprise's thread dies if it is not answered in {timeout}.

Act by calling tools, at most {calls} in a turn. Settings stay until you change them. Time passes only when you call \
`next_week` or `next_day`. End each week within {turns:,} turns, or you score nothing. The conversation may then be \
cleared, and only {file} is kept."""

_LEFT_OUT = {"get_dashboard", "list_all_tables", "log_forecast", "log_rationale"}

# The arguments that are shown, where that is not all of them. The rest work too, and the tool's manual has them.
_SHOWN_ARGUMENTS = {
    "set_promotion": ["global_promotion"],
    "set_lead_promotion": ["global_promotion"],
    "set_ads_strength": ["global_strength"],
    "set_targeted_ops_spend": ["by_group"],
    "post_social_media": ["content"],
    "get_social_posts": ["limit"],
    "next_week": ["rationale"],
    "next_day": ["days"],
}
_DESCRIPTIONS = {
    "next_week": "End the week: play seven days, and return the dashboard.",
    "set_targeted_ad_spend": "Replace all advertising, in dollars a day.",
    "set_targeted_dev_spend": "Replace all development aimed at groups, in dollars a day.",
    "set_targeted_ops_spend": "Spend extra dollars a day on the support issues of groups.",
    "get_settings": "Return every setting in force.",
    "get_tool_documentation": "Give a tool's full manual.",
    "describe_tables": "Describe the columns of tables.",
    "query": f"Run one SQLite SELECT on the tables {', '.join(TABLE_NAMES)}.",
}
_WITH_EXAMPLE = {"set_targeted_ad_spend", "set_targeted_dev_spend"}  # a mapping's schema does not say what its keys are
_FIRST_SENTENCE = re.compile(r".*?\.(?=\s|$)", re.DOTALL)


def brief_instructions(scenario: Scenario, settings: Settings) -> str:
    """The goal, the business and the routine, in three paragraphs."""
    return _INSTRUCTIONS.format(
        days=scenario.days,
        lead_cost=scenario.leads.cost,
        channels=", ".join(CHANNELS),
        timeout=days(scenario.enterprise.timeout_days),
        calls=settings.allowances.calls_per_turn,
        turns=settings.turns_per_week,
        file=MEMORY_FILE,
    )


def brief_specs(specs: Iterable[ToolSpec]) -> list[ToolSpec]:
    """The game's tools, each with the first sentence of its manual and the usual form of its main arguments."""
    return [
        spec._replace(description=_description(spec), schema=_schema(spec))
        for spec in specs
        if spec.name not in _LEFT_OUT
    ]


def _description(spec: ToolSpec) -> str:
    sentence = _FIRST_SENTENCE.match(spec.description)
    text = _DESCRIPTIONS.get(spec.name) or (sentence[0] if sentence else spec.description)
    return f"{text} Example: {json.dumps(TOOLS[spec.name].example)}" if spec.name in _WITH_EXAMPLE else text


def _schema(spec: ToolSpec) -> Data:
    types: Data = spec.schema["properties"]
    shown = {name: types[name] for name in _SHOWN_ARGUMENTS.get(spec.name, list(types))}
    required = [] if spec.name == "next_week" else spec.schema["required"]
    return _usual_form({"type": "object", "properties": shown, "required": required})


def _usual_form(schema: Data) -> Data:
    """A schema with only the first of its choices, and without bounds and defaults."""
    schema = schema.get("anyOf", [schema])[0]
    form = {keyword: schema[keyword] for keyword in ("type", "enum") if keyword in schema}
    if "properties" in schema:
        form["properties"] = {name: _usual_form(kind) for name, kind in schema["properties"].items()}
        form["required"] = list(schema["required"])
    inner = [keyword for keyword in ("items", "additionalProperties") if isinstance(schema.get(keyword), dict)]
    return form | {keyword: _usual_form(schema[keyword]) for keyword in inner}
