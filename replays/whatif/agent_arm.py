"""One arm of a what-if under an agent, which needs a whole run to read its tables and dashboard from."""

import copy
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from ceosim.domain.command import Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.agents.loading import load_agent
from ceosim.replays.input.calls import Call
from ceosim.replays.run.history import OnDay
from ceosim.replays.run.play import Agent, play
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.recorded_arm import ArmHistory
from ceosim.replays.whatif.settings import current_arguments


class ReplacementAgent(Struct, frozen=True):
    """Who plays on in place of the recording. Each arm of each future gets a fresh agent."""

    name: str
    make_agent: Callable[[], Agent]
    every: int = WEEK_DAYS


def successor(agent: Agent | str | os.PathLike[str], run: Run, every: int) -> ReplacementAgent:
    """An agent for the arms of a what-if. One given as an object is copied for each, so that they share no memory."""
    every = whole_number("every", every, 1)
    if callable(agent):
        return ReplacementAgent(getattr(agent, "__name__", type(agent).__name__), partial(_copied, agent), every)
    name = os.fspath(agent)
    return ReplacementAgent(name, partial(load_agent, name, int(run.history.start.seed)), every)


def _copied(agent: Agent) -> Agent:
    try:
        return copy.deepcopy(agent)
    except TypeError as error:
        raise Refused(f"the agent cannot be copied for each arm: {error}. Name it as file.py:name.") from None


def play_arm(
    arm: Run, change: Change, successor: ReplacementAgent, until: int, *, own_luck: bool, on_day: OnDay | None = None
) -> ArmHistory:
    """Play one arm under an agent. `arm` is a fresh branch. Added actions come before the agent's first turn."""
    day, arm_history, held = arm.day, ArmHistory.starting_from(arm.world), []
    if events := change.world_events(arm.world):
        arm.record(Kind.CHANGE, events)
    for call in change.calls:
        try:
            arm.call(*call)
        except Refused as refusal:
            if own_luck:
                raise Refused(f"{call!s:.80} cannot be done on day {day}: {refusal}").about(refusal.argument) from None
            arm_history.skipped_by_tool[call.tool] += 1
            continue
        if change.hold and current_arguments(arm.world.settings, call.tool) is not None:
            held.append(call)
    callers_errors: list[Exception] = []  # which are no fault of the agent's

    def report(reached: int) -> None:
        try:
            if on_day:
                on_day(reached)
        except Exception as error:
            callers_errors.append(error)
            raise

    agent, player = successor.make_agent(), Player(_Holding(arm, held, arm_history))
    try:
        play(arm, lambda _: agent(player), every=successor.every, until=until, on_day=report if on_day else None)
    except Exception as error:
        if error in callers_errors:
            raise
        cause = error if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
        raise Refused(f"the agent {successor.name} stopped on day {arm.day}: {cause}") from error
    last_day = min(arm.day, until)  # an agent that steps by itself may overshoot
    arm_history.cash_cents.extend(arm.history.closing(later).cash_cents for later in range(day + 1, last_day + 1))
    arm_history.bankrupt = arm.history.closing(last_day).outcome == "bankrupt"
    return arm_history


class _Holding:
    """A game in which some settings spring back whenever the agent moves them."""

    def __init__(self, run: Run, held: list[Call], arm_history: ArmHistory) -> None:
        self._run, self._held, self._arm_history = run, held, arm_history

    @property
    def day(self) -> int:
        return self._run.day

    @property
    def cash(self) -> float:
        return self._run.cash

    @property
    def outcome(self) -> Outcome | None:
        return self._run.outcome

    def query(self, sql: str) -> Data:
        return self._run.query(sql)

    def dashboard(self) -> Data:
        return self._run.dashboard()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Data:
        result = self._run.call(tool, arguments)
        if held := [call for call in self._held if call.tool == tool]:
            wished = current_arguments(self._run.world.settings, tool)
            for call in held:
                self._run.call(*call)
            self._arm_history.overridden += wished != current_arguments(self._run.world.settings, tool)
        return result
