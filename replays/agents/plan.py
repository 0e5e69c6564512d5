"""A plan is a way to play, as data: actions on given days, and two optional weekly rules."""

import logging
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Data, Dollars
from ceosim.domain.names import MAX_DAYS, WEEK_DAYS
from ceosim.domain.validation import plain_data, reworded
from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.input.data_files import read_data
from ceosim.replays.run.player import Player

STEPPING_TOOLS = ("next_week", "next_day")

_LAST_USAGE = "SELECT total_usage_units FROM service_day ORDER BY day DESC LIMIT 1"
_AWAITING_PLAYER = """
    SELECT t.customer_id FROM enterprise_turns t
    WHERE t.message_id IN (SELECT MAX(message_id) FROM enterprise_turns GROUP BY customer_id)
        AND t.closed = 0 AND t.sender IN ('customer', 'system')
    ORDER BY t.customer_id
"""


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class PlannedAction(_Part, frozen=True):
    """A tool call that a plan makes on a given day."""

    day: Annotated[int, Meta(ge=0, le=MAX_DAYS)]
    tool: str
    args: Data = {}


class CapacityRule(_Part, frozen=True):
    """A plan's weekly choice of capacity, by the share of it that should be in use."""

    target_utilisation: Annotated[float, Meta(gt=0, le=1000)]


class StandingOffer(_Part, frozen=True):
    """The offer with which a plan answers enterprises each week."""

    plan: Literal["A", "B", "C"]
    price_per_seat: Dollars


class Weekly(_Part, frozen=True):
    """What a plan does every week, besides its dated actions."""

    capacity: CapacityRule | None = None
    answer_enterprise: StandingOffer | None = None


class Plan(_Part, frozen=True):
    """The contents of a plan file."""

    name: str = ""
    about: str = ""
    days: int | None = None
    cash: float | None = None
    actions: list[PlannedAction] = []
    weekly: Weekly = Weekly()

    def scenario_changes(self) -> Data:
        return {name: value for name, value in (("days", self.days), ("cash", self.cash)) if value is not None}


def read_plan(path: Path, *, may_be_empty: bool = False) -> Plan:
    """The plan in a file."""
    return plan_of(read_data(path, may_be_empty=may_be_empty), path, may_be_empty=may_be_empty)


def plan_of(content: Data, path: Path, *, may_be_empty: bool = False) -> Plan:
    """The plan that a file held. Its actions are checked before the game, so that a slip does not spoil a long run."""
    if not content and path.suffix.lower() == ".toml" and not may_be_empty:
        raise Refused(f"plan {path} holds only comments. Add [[actions]], or use the agent idle.")
    try:
        plan = msgspec.convert(_lower_keys(plain_data(content)), Plan)
    except msgspec.ValidationError as error:
        cause = (
            str(error).replace("$.", "").replace(" - at ", " at ").replace("Object ", "it ").replace("it miss", "miss")
        )
        raise Refused(f"plan {path}: {reworded(cause)}.") from None
    for number, action in enumerate(plan.actions, start=1):
        try:
            if action.tool not in TOOLS:
                raise unknown_name("tool", action.tool, TOOLS)
            if action.tool in STEPPING_TOOLS:
                raise Refused("a plan does not step by itself; use log_rationale and log_forecast.")
            TOOLS[action.tool].parse(action.args)
        except Refused as refusal:
            raise Refused(f"plan {path}, action {number} (day {action.day}): {refusal}") from None
    return plan


class PlanAgent:
    """An action that the game refuses, for lack of cash say, is logged and passed over."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._by_day: dict[int, list[PlannedAction]] = defaultdict(list)
        for action in plan.actions:
            self._by_day[action.day].append(action)
        self._days = sorted(self._by_day)
        self._capacities: list[int] = []

    def __call__(self, player: Player) -> int:
        day, weekly = player.day, self.plan.weekly
        for action in self._by_day.get(day, ()):
            try:
                player.call(action.tool, **action.args)
            except Refused as refusal:
                log_diagnostic(
                    "a planned action was refused", logging.INFO, day=day, tool=action.tool, cause=str(refusal)
                )
        if day and day % WEEK_DAYS == 0:
            if weekly.capacity:
                self._fit_capacity(player, weekly.capacity.target_utilisation)
            if weekly.answer_enterprise:
                _answer_enterprises(player, weekly.answer_enterprise)
        later = self._days[bisect_right(self._days, day) :][:1]
        return min([WEEK_DAYS - day % WEEK_DAYS, *(planned - day for planned in later)])

    def _fit_capacity(self, player: Player, utilisation: float) -> None:
        self._capacities = self._capacities or capacities(player)
        usage = player.query(_LAST_USAGE)["rows"][0]["total_usage_units"]
        player.infrastructure.set_capacity_tier(smallest_tier(self._capacities, usage, utilisation))


def capacities(player: Player) -> list[int]:
    """The units that each capacity tier serves."""
    return [tier["capacity_units"] for tier in player.infrastructure.get_cost_info()["capacity_tiers"].values()]


def smallest_tier(capacities: list[int], usage: float, utilisation: float) -> int:
    """The first capacity tier that holds the usage, or else the largest."""
    return next((tier for tier, units in enumerate(capacities) if usage <= units * utilisation), len(capacities) - 1)


def _answer_enterprises(player: Player, offer: StandingOffer) -> None:
    while rows := (waiting := player.query(_AWAITING_PLAYER))["rows"]:
        offerings = [[offer.plan, offer.price_per_seat]]
        player.enterprise.send_enterprise_deal([[row["customer_id"], offerings] for row in rows])
        if not waiting.get("truncated"):
            return


def _lower_keys(data: Any) -> Any:
    """A plan's own keys may be in any letter case. Those inside `args` are the tool's."""
    if isinstance(data, list):
        return [_lower_keys(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {key.lower(): item if key.lower() == "args" else _lower_keys(item) for key, item in data.items()}
