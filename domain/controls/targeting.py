"""Settings aimed at groups, plans, channels or single customers. Each takes effect the next day."""

import math
from itertools import chain
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict, replace

from ceosim.domain.command import Action, Data, Decision, Dollars, bad_value, require_among, require_known_groups
from ceosim.domain.names import CHANNELS, GROUPS, MAX_DAILY_ADVERTISING_DOLLARS, PLANS
from ceosim.domain.play import Event
from ceosim.domain.state.settings import Amounts, Scoped, Target, shown
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused

Strength = Annotated[float, Meta(ge=0, le=1)]
DollarsBy = dict[str, Dollars]
CustomerId = Any  # an int or a string of digits

_GROUPS, _CHANNELS = frozenset(GROUPS), frozenset(CHANNELS)
_GROUPS_AND_CHANNELS = _GROUPS | _CHANNELS


class TargetingChanged(Event):
    """The player changed a targeted setting. It holds the whole of that setting."""

    target: Target
    setting: Scoped

    def apply(self, world: World) -> None:
        world.settings.targeted[self.target] = self.setting
        world.use_settings()


class _SpendMap(Action):
    @classmethod
    def respelled(cls, arguments: Data) -> Data:
        """The map may be given bare, in place of the arguments."""
        is_bare = arguments and _GROUPS_AND_CHANNELS.issuperset(arguments)
        return {"targeted_spend": arguments} if is_bare else arguments


class SetTargetedAdSpend(_SpendMap):
    """Replace all advertising, as `{channel: {group: dollars a day}}`; `{group: {channel: ...}}` works too.

    This is the only way to advertise. The channels are social_media, search_ads, linkedin, content_marketing and
    referral_program, and their yield differs by group. Every lead also costs $0.50, whatever becomes of it.
    """

    module = "marketing"
    example = {"targeted_spend": {"content_marketing": {"S1": 500}}}

    targeted_spend: dict[str, DollarsBy]

    def decide(self, world: World) -> Decision:
        by_channel = self.targeted_spend
        if _CHANNELS.isdisjoint(by_channel) and not _GROUPS.isdisjoint(by_channel):
            require_known_groups(world, by_channel)
            by_channel = {}
            for group, spends in self.targeted_spend.items():
                for channel, spend in spends.items():
                    by_channel.setdefault(channel, {})[group] = spend
        decision = _retarget(world, "targeted_ad_spend", {"by_channel_group": by_channel}, total="total_per_day")
        if (total := decision.result["total_per_day"]) > MAX_DAILY_ADVERTISING_DOLLARS:
            raise Refused(
                f"advertising of ${total:,.2f} a day is past the limit of ${MAX_DAILY_ADVERTISING_DOLLARS:,}."
            ).of_kind("bad_value")
        return decision


class SetTargetedDevSpend(_SpendMap):
    """Replace all development aimed at groups, as `{group: dollars a day}`.

    It raises quality for that group alone, five times as fast as general development. The gain stays when spending
    stops.
    """

    module = "analytics"
    example = {"targeted_spend": {"S1": 2000}}

    targeted_spend: DollarsBy

    def decide(self, world: World) -> Decision:
        return _retarget(world, "targeted_dev_spend", {"by_group": self.targeted_spend}, total="total_extra_per_day")


class SetTargetedOpsSpend(_SpendMap):
    """Spend extra dollars a day on the support issues of groups, plans, `{group: {plan: ...}}` or single customers.

    `targeted_spend` is another name for `by_group`. An omitted argument keeps its value, a given one replaces that
    whole map, and `{}` clears it. The spend is charged in full even when there is nothing to fix.
    """

    module = "analytics"
    example = {"by_group": {"S1": 200}}

    targeted_spend: DollarsBy | None = None
    by_group: DollarsBy | None = None
    by_plan: DollarsBy | None = None
    by_group_plan: dict[str, DollarsBy] | None = None
    by_customer: dict[CustomerId, Dollars] | None = None

    def decide(self, world: World) -> Decision:
        scopes = asdict(self)
        if (by_group := scopes.pop("targeted_spend")) is not None:
            if self.by_group is not None:
                raise Refused("give targeted_spend or by_group, not both: they are the same setting.").of_kind(
                    "bad_value"
                )
            scopes["by_group"] = by_group
        decision = _retarget(world, "targeted_ops_spend", scopes, total="total_extra_per_day")
        decision.result["targeted_spend"] = dict(decision.result["by_group"])
        return decision


class SetAdsStrength(Action):
    """Show ads inside the product, at a strength from 0 to 1 for everyone, by group or by customer.

    The scopes add up, to at most 1. Ads earn money every day and lower perceived quality. An omitted argument keeps
    its value, a given map replaces the old one, and `{}` clears it.
    """

    module = "marketing"
    example = {"global_strength": 0.1}

    global_strength: Strength | None = None
    by_group: dict[str, Strength] | None = None
    by_customer: dict[CustomerId, Strength] | None = None

    def decide(self, world: World) -> Decision:
        return _retarget(world, "ads_strength", asdict(self))


class SetLeadPromotion(Action):
    """Take dollars off an individual lead's price at sign-up and on the first bill only.

    The scopes add up: everyone, by group, by channel, and `{channel: {group: ...}}`. An omitted argument keeps its
    value, a given map replaces the old one, and `{}` clears it. No price goes below 0.
    """

    module = "marketing"
    example = {"by_group": {"S1": 5}}

    global_promotion: Dollars | None = None
    by_group: DollarsBy | None = None
    by_channel: DollarsBy | None = None
    by_channel_group: dict[str, DollarsBy] | None = None

    def decide(self, world: World) -> Decision:
        return _retarget(world, "lead_promotion", asdict(self))


class SetPromotion(Action):
    """Take dollars per seat off subscribers' monthly bills, from each one's next billing day. Leads do not see it.

    The scopes add up: everyone, by group, by customer, and `{group: {plan: ...}}`. An omitted argument keeps its value,
    a given map replaces the old one, and `{}` clears it. No price goes below 0.
    """

    module = "pricing"
    example = {"by_group_plan": {"S1": {"B": 3}}}

    global_promotion: Dollars | None = None
    by_group: DollarsBy | None = None
    by_customer: dict[CustomerId, Dollars] | None = None
    by_group_plan: dict[str, DollarsBy] | None = None

    def decide(self, world: World) -> Decision:
        return _retarget(world, "promotion", asdict(self))


def _retarget(world: World, target: Target, scopes: Data, total: str | None = None) -> Decision:
    setting = world.settings[target]
    for name, new in scopes.items():
        if new is not None:
            scope = "overall" if name.startswith("global") else name
            setting = replace(setting, **{scope: _by_plain_id(new) if scope == "by_customer" else new})
    _check_names(world, setting)
    result = shown(target, setting)
    if total:
        result[total] = math.fsum(setting.amounts())
    return Decision(result, [TargetingChanged(target, setting)])


def _check_names(world: World, setting: Scoped) -> None:
    """Refuse the first unknown channel, or else group, or else plan."""
    if setting.by_channel:
        require_among("channel", setting.by_channel, CHANNELS, "by_channel")
    if setting.by_channel_group:
        require_among("channel", setting.by_channel_group, CHANNELS, "by_channel_group")
    if setting.by_group:
        require_known_groups(world, setting.by_group, "by_group")
    if setting.by_group_plan:
        require_known_groups(world, setting.by_group_plan, "by_group_plan")
    if setting.by_channel_group:
        require_known_groups(world, chain(*setting.by_channel_group.values()), "by_channel_group")
    if setting.by_plan:
        require_among("plan", setting.by_plan, PLANS, "by_plan")
    if setting.by_group_plan:
        require_among("plan", chain(*setting.by_group_plan.values()), PLANS, "by_group_plan")


def _by_plain_id(by_customer: Amounts) -> Amounts:
    for key in by_customer:
        if not key.isdecimal() or len(key) > 15 or int(key) == 0:
            raise bad_value("by_customer", f"by_customer takes customer ids as keys, not {key!r:.40}.")
    return {str(int(key)): amount for key, amount in by_customer.items()}
