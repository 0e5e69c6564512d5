"""The tools' definitions in one game on one day, complete enough to make a form from.

They add to the manual's schemas what a player knows by then: the keys that each map takes, what each numbered choice
costs, and which numbers are dollars.
"""

from ceosim.domain.command import Command, Data, Reader
from ceosim.domain.names import CHANNELS, GROUP_INDEX, MAX_DOLLARS, PLANS
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.world import World
from ceosim.domain.views.manuals.argument_types import input_schema
from ceosim.domain.views.manuals.descriptions import days, dollars, tool_description

# An argument such as `by_group_plan` spells out its keys. These do not.
_KEYS_OF_TARGETED_SPEND = {"set_targeted_ad_spend": ["channel", "group"]}


def tool_definition(tool: type[Command], world: World) -> Data:
    """A tool's name, module, description and schema, and whether it only reads."""
    name, scenario = tool.name(), world.scenario
    schema = input_schema(tool, scenario)
    for argument, declared in schema["properties"].items():
        value = declared.get("anyOf", [declared])[0]
        if argument == "group_id":
            value |= _key_schema("group", world)
        elif argument == "content":
            value["maxLength"] = scenario.ceo_posts.max_characters
        elif choices := _numbered_choices(name, scenario) if value.get("type") == "integer" else None:
            value |= _choices(choices)
        for key in _keys(name, argument):
            value["propertyNames"] = _key_schema(key, world)
            value = value["additionalProperties"]
        if value.get("maximum") == MAX_DOLLARS:
            value["format"] = "dollars"
    return {
        "name": name,
        "module": tool.module,
        "description": tool_description(tool, scenario),
        "schema": schema,
        "reads_only": issubclass(tool, Reader),
    }


def _keys(tool: str, argument: str) -> list[str]:
    if argument == "targeted_spend":
        return _KEYS_OF_TARGETED_SPEND.get(tool, ["group"])
    return argument.split("_")[1:] if argument.startswith("by_") else []


def _key_schema(key: str, world: World) -> Data:
    names = {
        "group": {group: world.scenario.groups[GROUP_INDEX[group]].name for group in world.known_groups()},
        "channel": {channel: channel.replace("_", " ").capitalize().replace("edin", "edIn") for channel in CHANNELS},
        "plan": {plan: f"Plan {plan}" for plan in PLANS},
    }
    return {"title": key} | (_choices(names[key]) if key in names else {"pattern": "^[0-9]+$"})


def _choices(titles: dict[str, str] | dict[int, str]) -> Data:
    return {"oneOf": [{"const": value, "title": title} for value, title in titles.items()]}


def _numbered_choices(tool: str, scenario: Scenario) -> dict[int, str]:
    match tool:
        case "set_model_tiers":
            return {
                tier: f"quality ×{model.quality_factor:g}, ${model.unit_cost:g} a unit"
                for tier, model in enumerate(scenario.model_tiers, 1)
            }
        case "set_capacity_tier":
            return {
                tier: f"{capacity.units:,.0f} units a day, {dollars(capacity.daily_cost)} a day"
                for tier, capacity in enumerate(scenario.capacity_tiers)
            }
        case "research_group":
            return {
                number: f"{dollars(level.cost)}, {days(level.days)}, estimates within ±{level.noise:.0%}"
                for number, level in enumerate(scenario.discovery.levels[1:], 2)
            }
        case "start_research_project":
            return {
                number: f"{dollars(tier.cost)}, about +{tier.gain.mean:g} quality: {tier.name}"
                for number, tier in enumerate(scenario.research.tiers[: scenario.research.top_tier], 1)
            }
    return {}
