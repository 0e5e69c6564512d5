"""Prices, models, quotas, general spending and capacity. Each takes effect the next day."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict, replace

from ceosim.domain.command import Action, Command, Data, Decision, Dollars, Past, Reader, bad_value, tidy
from ceosim.domain.names import MAX_DOLLARS
from ceosim.domain.play import Event
from ceosim.domain.state.settings import SCOPES, Config, shown
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused

Price = Annotated[float, Meta(gt=0, le=MAX_DOLLARS)]
Tier = Annotated[int, Meta(ge=1, le=5)]
Quota = Annotated[float, Meta(ge=0, le=1e15)]


class ConfigChanged(Event):
    """The player changed a general setting. It holds all of them."""

    config: Config

    def apply(self, world: World) -> None:
        if self.config != world.settings.config:
            world.settings.config = self.config
            world.use_settings()


class SetPrices(Action):
    """Set the monthly list price of any of the plans A, B and C, in dollars above 0.

    New leads see it from the next day. An individual who keeps a plan is billed the lower of its old and new price.
    """

    module = "pricing"
    example = {"A": 12, "B": 25, "C": 55}

    A: Price | None = None
    B: Price | None = None
    C: Price | None = None

    def decide(self, world: World) -> Decision:
        return _set_per_plan(world, "prices", _given(self))


class SetModelTiers(Action):
    """Set the AI model, of tier 1 to 5, behind any of the plans A, B and C.

    A higher tier multiplies quality and costs more per unit used (see `get_cost_info`), for everyone on the plan.
    """

    module = "pricing"
    example = {"A": 1, "B": 2, "C": 4}

    A: Tier | None = None
    B: Tier | None = None
    C: Tier | None = None

    def decide(self, world: World) -> Decision:
        return _set_per_plan(world, "model_tiers", _given(self))


class SetUsageQuotas(Action):
    """Set the units a day that one subscription may use on any of the plans A, B and C.

    The quota is for the whole account, not per seat, and 0 is not "unlimited". It caps compute cost, and a customer who
    wants more than it allows perceives less quality in proportion.
    """

    module = "pricing"
    example = {"A": 150, "B": 300, "C": 60_000}

    A: Quota | None = None
    B: Quota | None = None
    C: Quota | None = None

    def decide(self, world: World) -> Decision:
        given = _given(self)
        for plan, units in given.items():
            if world.scenario.switches.quotas_are_whole and units % 1:
                raise bad_value(plan, f"the quota of plan {plan} must be a whole number, not {units}.")
            given[plan] = tidy(units)
        decision = _set_per_plan(world, "quotas", given)
        return Decision({"quotas": decision.result["current"]}, decision.events)


class SetDailySpend(Action):
    """Set the dollars a day spent on operations, on development, or both.

    Operations fix support issues and make outages rarer. Development raises quality for everyone, with diminishing
    returns. To advertise, use `set_targeted_ad_spend`.
    """

    module = "marketing"
    example = {"operations": 300, "development": 1000}

    operations: Dollars | None = None
    development: Dollars | None = None

    def decide(self, world: World) -> Decision:
        config = replace(world.settings.config, **(given := _given(self)))
        current = {"operations": config.operations, "development": config.development}
        return Decision({"updated": given, "current": current}, [ConfigChanged(config)])


class SetCapacityTier(Action):
    """Set the capacity tier, from 0 to 7 (see `get_cost_info`). There is no fee or delay for switching.

    Usage above capacity is overload, which lowers satisfaction and makes outages likelier.
    """

    module = "infrastructure"
    example = {"tier": 1}

    tier: Annotated[int, Meta(ge=0, le=7)]

    @classmethod
    def respelled(cls, arguments: Data) -> Data:
        return {"tier": arguments["capacity_tier"]} if list(arguments) == ["capacity_tier"] else arguments

    def decide(self, world: World) -> Decision:
        config = replace(world.settings.config, capacity_tier=self.tier)
        return Decision({"tier": self.tier, **_capacity_tier(world, self.tier)}, [ConfigChanged(config)])


class GetCostInfo(Reader):
    """List each model tier's unit cost and quality multiplier, and each capacity tier's size and cost. Free."""

    module = "infrastructure"

    def read(self, world: World, past: Past) -> Data:
        models = {
            str(tier): {"cost_per_usage_unit": model.unit_cost, "quality_multiplier": model.quality_factor}
            | {"class": model.name}
            for tier, model in enumerate(world.scenario.model_tiers, start=1)
        }
        capacities = {str(tier): _capacity_tier(world, tier) for tier in range(len(world.scenario.capacity_tiers))}
        note = "Compute costs the units used times the unit cost of the plan's model. These costs never change."
        return {"model_tiers": models, "capacity_tiers": capacities, "note": note}


class GetSettings(Reader):
    """Return every setting now in force, each under the name of the tool that sets it, less `set_`. Free."""

    module = "analytics"

    def read(self, world: World, past: Past) -> Data:
        targeted = {target: shown(target, world.settings[target]) for target in SCOPES}
        return shown_config(world.settings.config) | targeted


def shown_config(config: Config) -> Data:
    """The general settings, under the names that the player sees."""
    return {
        "prices": _by_plan(config.prices),
        "model_tiers": _by_plan(config.model_tiers),
        "usage_quotas": _by_plan(config.quotas),
        "daily_spend": {"operations": config.operations, "development": config.development},
        "capacity_tier": config.capacity_tier,
    }


def _given(command: Command) -> Data:
    given = asdict(command)
    if None in given.values():
        given = {name: value for name, value in given.items() if value is not None}
    if given:
        return given
    raise Refused(f"{command.name()} needs at least one of: {', '.join(command.__struct_fields__)}.").of_kind(
        "bad_value"
    )


def _set_per_plan(world: World, field: str, given: Data) -> Decision:
    current = _by_plan(getattr(world.settings.config, field)) | given
    config = replace(world.settings.config, **{field: tuple(current.values())})
    return Decision({"updated": given, "current": current}, [ConfigChanged(config)])


def _by_plan(values: tuple[Any, ...]) -> Data:
    a, b, c = values
    return {"A": a, "B": b, "C": c}


def _capacity_tier(world: World, tier: int) -> Data:
    figures = world.scenario.capacity_tiers[tier]
    return {"capacity_units": figures.units, "cost_per_day": tidy(figures.daily_cost)}
