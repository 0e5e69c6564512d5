"""One arm of a what-if under the recorded actions. It plays on the bare world and keeps no log."""

import time
from array import array
from collections import Counter
from collections.abc import MutableSequence, Sequence
from itertools import groupby

from msgspec import Struct, field

from ceosim.domain.catalog import TOOLS
from ceosim.domain.command import Action, Data
from ceosim.domain.day.interventions import LuckChanged, ScenarioChanged
from ceosim.domain.enterprise.tools import offers_pending
from ceosim.domain.names import GROUP_INDEX
from ceosim.domain.play import Event
from ceosim.domain.scenario.building import change_scenario
from ceosim.domain.simulator import Simulator
from ceosim.domain.state.roster import ENTERPRISES
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.replays.input.calls import Call
from ceosim.replays.run.history import OnDay
from ceosim.replays.whatif.change import Change, figures_changed
from ceosim.replays.whatif.origins import Origins
from ceosim.replays.whatif.recording import (
    RecordedCall,
    RecordedDeals,
    RecordedReply,
    RecordedSetting,
    RecordedWorldChange,
    Recording,
)
from ceosim.replays.whatif.settings import (
    Key,
    SettingValues,
    as_arguments,
    current_arguments,
    scopes_named,
    setting_values,
)


class ArmHistory(Struct):
    """How one arm went in one future."""

    cash_cents: MutableSequence[int]  # from the fork's day to the last one played
    bankrupt: bool = False
    # The actions, or the customers and groups in them, that no longer applied.
    skipped_by_tool: Counter[str] = field(default_factory=Counter)
    overridden: int = 0  # later changes to a setting that was held
    done: list[tuple[int, Call | Event]] = []  # with their days: enough to play the arm again

    @property
    def skipped(self) -> int:
        return self.skipped_by_tool.total()

    @classmethod
    def starting_from(cls, world: World) -> "ArmHistory":
        return cls(array("q", [world.business.cash_cents]))  # packed, since thousands of them are kept


class OutOfTime(Exception):
    """An arm was still being played at its deadline."""


class RecordedArm:
    """One arm of a what-if, in which the recorded calls are made again.

    With `luck`, the arm is one of many futures, and a recorded change of luck must not pull them together again.
    """

    def __init__(self, world: World, recording: Recording, change: Change, luck: int | None = None) -> None:
        self._world, self._recording, self._change, self._luck = world, recording, change, luck
        self._simulator = Simulator(world, logged=False)
        self._arm_history = ArmHistory.starting_from(world)
        self._origins = Origins() if recording.customers or recording.posts else None
        self._customers_at_fork, self._posts_at_fork = world.business.last_customer_id, world.agenda.last_post_id
        self._recorded_scenario = world.scenario
        self._held: set[Key] = set()
        # What the player means the settings to be, with customers under their recorded ids.
        self._meant: dict[str, SettingValues] = {tool: setting_values(world.settings, tool) for tool in TOOLS}

    def play(self, until: int, deadline: float | None = None, on_day: OnDay | None = None) -> ArmHistory:
        """Added actions follow the recorded ones of their day. `deadline` is in seconds since the epoch."""
        world = self._world
        if self._luck is not None:
            self._apply([LuckChanged(str(self._luck))])
        self._apply(self._change.world_events(world))
        by_day = {day: list(steps) for day, steps in groupby(self._recording.steps, lambda step: step.day)}
        self._redo(by_day.get(world.day, ()))
        for call in self._change.calls:
            self._add(call)
        for events in self._simulator.days(until):
            if deadline and time.time() > deadline:
                raise OutOfTime
            if on_day:
                on_day(world.day)
            self._arm_history.cash_cents.append(world.business.cash_cents)
            if self._origins:
                self._origins.take_in(world.day, events)
            if world.day in by_day and self._simulator.is_short_of(until):
                self._redo(by_day[world.day])
        self._arm_history.bankrupt = world.agenda.outcome == "bankrupt"
        return self._arm_history

    def _add(self, call: Call) -> None:
        try:
            self._do(call)
        except Refused as refusal:
            if self._luck is None:
                raise Refused(f"{call!s:.80} cannot be done on day {self._world.day}: {refusal}").about(
                    refusal.argument
                ) from None
            self._arm_history.skipped_by_tool[call.tool] += 1
            return
        if current_arguments(self._world.settings, call.tool) is not None:
            scopes, now = scopes_named(call), setting_values(self._world.settings, call.tool)
            kept = {key: value for key, value in self._meant[call.tool].items() if key[1] not in scopes}
            self._meant[call.tool] = kept | {key: value for key, value in now.items() if key[1] in scopes}
            if self._change.hold:
                self._held.update((call.tool, scope) for scope in scopes)

    def _redo(self, steps: Sequence[RecordedCall | RecordedWorldChange]) -> None:
        for step in steps:
            if isinstance(step, RecordedWorldChange):
                self._intervene(step.event)
            elif step.position not in self._change.dropped and (arguments := self._arguments(step)) is not None:
                try:
                    self._do(Call(step.call.tool, arguments))
                except Refused:
                    self._arm_history.skipped_by_tool[step.call.tool] += 1

    def _arguments(self, recorded: RecordedCall) -> Data | None:
        """What a recorded call comes to in this world, if anything."""
        if isinstance(recorded, RecordedSetting):
            return self._setting(recorded)
        if isinstance(recorded, RecordedDeals):
            return self._deals(recorded)
        if isinstance(recorded, RecordedReply) and recorded.post_id > self._posts_at_fork:
            assert self._origins
            if (post_id := self._origins.post_id(self._recording.posts[recorded.post_id])) is None:
                self._arm_history.skipped_by_tool[recorded.call.tool] += 1
                return None
            return recorded.call.arguments | {"reply_to_post_id": post_id}
        return recorded.call.arguments

    def _setting(self, recorded: RecordedSetting) -> Data | None:
        """Only what the call changed counts. What it restated stays as this arm has it."""
        tool, meant = recorded.call.tool, self._meant[recorded.call.tool]
        self._arm_history.overridden += any(key[:2] in self._held for key in recorded.changes)
        for key, (_, value) in recorded.changes.items():
            if key[:2] in self._held:
                continue
            if value is None:
                meant.pop(key, None)
            else:
                meant[key] = value
                self._arm_history.skipped_by_tool[tool] += self._key_here(key) is None
        figures = {here: value for key, value in meant.items() if (here := self._key_here(key))}
        arguments = as_arguments(figures, recorded.scopes)
        if tool == "set_prices":  # a price that this arm never set cannot be restated
            arguments = {plan: price for plan, price in arguments.items() if price}
        return arguments or None

    def _key_here(self, key: Key) -> Key | None:
        """None if it names a customer who never came here, or a group that has not been found."""
        if key[1] != "by_customer":
            groups = [self._world.groups[GROUP_INDEX[name]] for name in key[2:] if name in GROUP_INDEX]
            return key if all(group.survey.level for group in groups) else None
        if int(key[2]) <= self._customers_at_fork or key[2] not in self._recording.customers:
            return key
        assert self._origins
        origin = self._recording.customers[key[2]]
        if not isinstance(origin, int) and origin[0][0] > self._world.day:
            return key  # the player named an id before anyone had it
        customer_id = self._origins.customer_id(origin)
        return None if customer_id is None else (*key[:2], str(customer_id))

    def _deals(self, recorded: RecordedDeals) -> Data | None:
        enterprises = self._world.roster.cohort(ENTERPRISES)
        columns = enterprises["customer_id"].tolist(), self._world.accounts["thread_id"].tolist()
        live = dict(zip(enterprises["origin"].tolist(), zip(*columns, strict=True), strict=True))
        deals, pending = [], offers_pending(self._world)  # where offers are final, one of these would spoil the batch
        for deal in recorded.deals:
            customer_id, thread_id = live.get(deal.origin, (0, 0))
            if customer_id and customer_id not in pending and (thread_id or not deal.needs_thread):
                deals.append(customer_id if deal.offerings is None else [customer_id, plain_data(deal.offerings)])
        self._arm_history.skipped_by_tool[recorded.call.tool] += len(recorded.deals) - len(deals)
        return {"deals": deals} if deals else None

    def _intervene(self, event: Event) -> None:
        if isinstance(event, LuckChanged) and self._luck is not None:
            return
        if isinstance(event, ScenarioChanged) and self._change.figures:
            before, self._recorded_scenario = self._recorded_scenario, event.decoded()
            scenario = change_scenario(self._world.scenario, figures_changed(before, self._recorded_scenario))
            event = ScenarioChanged.to(change_scenario(scenario, self._change.figures if self._change.hold else {}))
        self._apply([event])

    def _do(self, call: Call) -> None:
        action = TOOLS[call.tool].parse(call.arguments)
        assert isinstance(action, Action)
        self._simulator.act(action)
        self._arm_history.done.append((self._world.day, call))

    def _apply(self, events: Sequence[Event]) -> None:
        self._simulator.apply(events)
        self._arm_history.done += [(self._world.day, event) for event in events]
