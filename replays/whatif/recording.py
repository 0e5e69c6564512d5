"""What was done in a run from some day on, in a form that can be done again in a world that has turned out otherwise.

Only what took effect is kept: refused calls, readers, memos, forecasts and kept code changed nothing.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ceosim.domain.catalog import read_events
from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.day.interventions import LuckChanged, ScenarioChanged
from ceosim.domain.enterprise.tools import OffersSent, ThreadsRejected
from ceosim.domain.names import PLANS
from ceosim.domain.notes.journal import CommandHandled, ForecastsMade, MemoRecorded
from ceosim.domain.notes.scripts import CodeKept
from ceosim.domain.outside.competitor import ShockScheduled
from ceosim.domain.play import Event
from ceosim.domain.social.ceo_posts import CeoPosted
from ceosim.domain.state.settings import Settings
from ceosim.engine.store.log import EventLog, Kind
from ceosim.replays.input.calls import Call
from ceosim.replays.whatif.origins import ORIGIN_EVENTS, CustomerOrigin, Origins, PostOrigin
from ceosim.replays.whatif.settings import Key, scopes_named, setting_values

_NO_PART_OF_THE_WORLD = (MemoRecorded, ForecastsMade, CodeKept)


class RecordedCall(Struct, frozen=True):
    """A call as the player made it. Unless a subclass says more, it can be made again as it stands."""

    day: int
    position: int  # in the log
    call: Call

    @property
    def is_decision(self) -> bool:
        return True


class RecordedSetting(RecordedCall, frozen=True):
    """A recorded call that set some of the player's settings."""

    scopes: tuple[str, ...]
    changes: dict[Key, tuple[float | None, float | None]]  # before and after; None where a map has no such key

    @property
    def is_decision(self) -> bool:
        return any((before or 0) != (after or 0) for before, after in self.changes.values())


class Deal(Struct, frozen=True):
    """One enterprise's part in a recorded call: the offer to it, or its rejection."""

    origin: int
    offerings: list[tuple[str, float]] | None  # None rejects
    needs_thread: bool  # an answer, which must not open a renegotiation where there is nothing to answer


class RecordedDeals(RecordedCall, frozen=True):
    """A recorded call that made offers to enterprises or rejected them."""

    deals: list[Deal]


class RecordedReply(RecordedCall, frozen=True):
    """A recorded reply to a post."""

    post_id: int


class RecordedWorldChange(Struct, frozen=True):
    """An experimenter's change to the world, in a run that is a branch."""

    day: int
    position: int
    event: LuckChanged | ScenarioChanged | ShockScheduled


class Recording(Struct, frozen=True):
    """`customers` and `posts` give the origin of each id that a setting or a reply names."""

    steps: list[RecordedCall | RecordedWorldChange]
    customers: dict[str, CustomerOrigin | int] = {}
    posts: dict[int, PostOrigin | int] = {}

    @property
    def recorded_calls(self) -> list[RecordedCall]:
        return [step for step in self.steps if isinstance(step, RecordedCall)]

    def after(self, position: int) -> "Recording":
        return replace(self, steps=[step for step in self.steps if step.position > position])


def read_recording(log: EventLog, position: int, settings: Settings) -> Recording:
    """All that follows a position, at which these settings were in force."""
    steps = list(_steps(log, position, Settings(settings.config, dict(settings.targeted))))
    keys = [key for step in steps if isinstance(step, RecordedSetting) for key in step.changes]
    customers = {key[2] for key in keys if key[1] == "by_customer"}
    posts = {step.post_id for step in steps if isinstance(step, RecordedReply)}
    origins = Origins()
    if customers or posts:
        for entry in log.entries(position + 1, steps[-1].position):
            origins.take_in(entry.day, read_events(entry.payload, ORIGIN_EVENTS))
    return Recording(
        steps, {id_: origins.of_customer(int(id_)) for id_ in customers}, {id_: origins.of_post(id_) for id_ in posts}
    )


def _steps(log: EventLog, position: int, settings: Settings) -> Iterator[RecordedCall | RecordedWorldChange]:
    for entry in log.entries(position + 1):
        if entry.kind == Kind.CHANGE:
            for event in read_events(entry.payload):
                if isinstance(event, LuckChanged | ScenarioChanged | ShockScheduled):
                    yield RecordedWorldChange(entry.day, entry.position, event)
        elif entry.kind == Kind.COMMAND:
            asked, *events = read_events(entry.payload)
            if isinstance(asked, CommandHandled) and events and not isinstance(events[0], _NO_PART_OF_THE_WORLD):
                yield _recorded_call(entry.day, entry.position, Call(asked.tool, asked.arguments), events[0], settings)


def _recorded_call(day: int, position: int, call: Call, event: Event, settings: Settings) -> RecordedCall:
    match event:
        case ConfigChanged() | TargetingChanged():
            before = setting_values(settings, call.tool)
            if isinstance(event, ConfigChanged):
                settings.config = event.config
            else:
                settings.targeted[event.target] = event.setting
            after = setting_values(settings, call.tool)
            pairs = {key: (before.get(key), after.get(key)) for key in before | after}
            return RecordedSetting(
                day, position, call, scopes_named(call), {k: p for k, p in pairs.items() if p[0] != p[1]}
            )
        case OffersSent():
            offers = event.offers[["origin", "turn", "options"]].tolist()
            deals = [Deal(origin, _offerings(*options), needs_thread=turn > 0) for origin, turn, options in offers]
            return RecordedDeals(day, position, call, deals)
        case ThreadsRejected():
            return RecordedDeals(
                day, position, call, [Deal(origin, None, True) for origin in event.moves["origin"].tolist()]
            )
        case CeoPosted(reply_to_post_id=int(post_id)):
            return RecordedReply(day, position, call, post_id)
    return RecordedCall(day, position, call)


def _offerings(count: int, plans: list[int], prices: list[float]) -> list[tuple[str, float]]:
    return [(PLANS[plan], float(price)) for plan, price in zip(plans[:count], prices, strict=False)]
