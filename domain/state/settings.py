"""The player's settings, as given. They persist until changed."""

from typing import Any, Literal

from msgspec import Struct

Target = Literal[
    "targeted_ad_spend", "targeted_dev_spend", "targeted_ops_spend", "ads_strength", "lead_promotion", "promotion"
]
Amounts = dict[str, float]

SCOPES: dict[Target, tuple[str, ...]] = {
    "targeted_ad_spend": ("by_channel_group",),
    "targeted_dev_spend": ("by_group",),
    "targeted_ops_spend": ("by_group", "by_plan", "by_group_plan", "by_customer"),
    "ads_strength": ("overall", "by_group", "by_customer"),
    "lead_promotion": ("overall", "by_group", "by_channel", "by_channel_group"),
    "promotion": ("overall", "by_group", "by_customer", "by_group_plan"),
}


class Config(Struct, frozen=True):
    """The settings that are aimed at nobody in particular. Triples follow `PLANS`, and money is in dollars."""

    prices: tuple[float, ...] = (0.0, 0.0, 0.0)
    model_tiers: tuple[int, ...] = (1, 1, 1)
    quotas: tuple[int | float, ...] = (0, 0, 0)
    operations: float = 0.0
    development: float = 0.0
    capacity_tier: int = 0


class Scoped(Struct, frozen=True, omit_defaults=True):
    """A targeted setting. The scopes that apply to a customer add up."""

    overall: float = 0.0
    by_group: Amounts = {}
    by_plan: Amounts = {}
    by_channel: Amounts = {}
    by_customer: Amounts = {}
    by_group_plan: dict[str, Amounts] = {}
    by_channel_group: dict[str, Amounts] = {}

    def amounts(self) -> list[float]:
        """Every amount but the overall one."""
        flat = [self.by_group, self.by_plan, self.by_channel, self.by_customer]
        nested = [*self.by_group_plan.values(), *self.by_channel_group.values()]
        return [amount for amounts in flat + nested for amount in amounts.values()]


class Settings(Struct):
    """All that the player has set. Indexing by a target gives that targeted setting."""

    config: Config = Config()
    targeted: dict[Target, Scoped] = {}

    def __getitem__(self, target: Target) -> Scoped:
        return self.targeted.get(target) or Scoped()


def shown(target: Target, setting: Scoped) -> dict[str, Any]:
    """A copy of a targeted setting, under the names that the player sees."""
    scopes = {"global" if scope == "overall" else scope: _copied(getattr(setting, scope)) for scope in SCOPES[target]}
    return scopes if len(scopes) > 1 else {"targeted_spend": next(iter(scopes.values()))}


def _copied(value: Any) -> Any:
    return {key: _copied(item) for key, item in value.items()} if isinstance(value, dict) else value
