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
_NESTED_SCOPES = ("by_group_plan", "by_channel_group")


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
        amounts: list[float] = []
        for flat in self.by_group, self.by_plan, self.by_channel, self.by_customer:
            if flat:
                amounts += flat.values()
        for nested in self.by_group_plan, self.by_channel_group:
            for flat in nested.values():
                amounts += flat.values()
        return amounts


_UNSET = Scoped()


class Settings(Struct):
    """All that the player has set. Indexing by a target gives that targeted setting."""

    config: Config = Config()
    targeted: dict[Target, Scoped] = {}

    def __getitem__(self, target: Target) -> Scoped:
        return self.targeted.get(target, _UNSET)


def shown(target: Target, setting: Scoped) -> dict[str, Any]:
    """A copy of a targeted setting, under the names that the player sees."""
    scopes, copies = SCOPES[target], {}
    for scope in scopes:
        name = "targeted_spend" if len(scopes) == 1 else "global" if scope == "overall" else scope
        value = getattr(setting, scope)
        if value and scope in _NESTED_SCOPES:
            copies[name] = {key: amounts.copy() for key, amounts in value.items()}
        else:
            copies[name] = value if scope == "overall" else value.copy()
    return copies
