"""One line for each event. A kind without a sentence of its own shows its fields."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, get_args

import msgspec
import numpy as np

from ceosim.domain.command import Data
from ceosim.domain.customers.renewal import SubscribersReconsidered, Verdict
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.enterprise.negotiation import EnterprisesMoved, ThreadsLapsed
from ceosim.domain.enterprise.threads import MoveKind
from ceosim.domain.enterprise.tools import ThreadsRejected
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.traits import Fate
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUPS
from ceosim.domain.notes.journal import AnswerSaved, CommandHandled, MemoRecorded
from ceosim.domain.play import Event
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.social.posts import Post, PostsPublished
from ceosim.replays.input.calls import Call
from ceosim.replays.output.labels import counted
from ceosim.replays.output.money import dollars_and_cents

_GROUP_FIELDS = ("group", "found_group")
_WITH_USERS_KEYS = (CommandHandled, MemoRecorded, AnswerSaved)  # what they hold under a key such as `group` is no index


def sentence(event: Event) -> str:
    """An event as one line of text."""
    match event:
        case RunStarted():
            cash = dollars_and_cents(event.cash_cents / 100)
            return f"{counted(event.days, 'day')} with {cash}, {event.rules} rules, seed {event.seed}"
        case CommandHandled():
            return str(Call(event.tool, event.arguments)) + (f" was refused: {event.refusal}" if event.refusal else "")
        case MemoRecorded():
            return event.text
        case DayClosed():
            subscribers = event.groups["subscribers"].sum()
            return (
                f"cash {dollars_and_cents(event.cash_cents / 100)}, subscribers {subscribers:,}, digest {event.digest}"
            )
        case ServiceRan():
            down = counted(event.downtime_minutes, "minute")
            return f"{event.total_units:,} of {counted(event.capacity_units, 'unit')}, {down} down"
        case LeadsArrived():
            return _tally(Fate, event.leads["fate"]) or "none"
        case SubscribersReconsidered():
            return _tally(Verdict, event.renewals["verdict"])
        case EnterprisesMoved() | ThreadsLapsed() | ThreadsRejected():
            return _tally(MoveKind, event.moves["kind"])
        case BillsPaid():
            return (
                f"{dollars_and_cents(event.bills['amount_cents'].sum() / 100)} from {counted(len(event.bills), 'bill')}"
            )
        case AdsShown():
            return f"earned {dollars_and_cents(event.income_cents / 100)}"
        case CostsBooked():
            return ", ".join(
                f"{name} {dollars_and_cents(cents / 100)}" for name, cents in plain_fields(event).items() if cents
            )
        case GroupSurveyed():
            return f"{GROUPS[event.group]} ({event.name}) at level {event.level}, by {event.cause}"
        case PostsPublished():
            return _listed(Counter(post.kind for post in event.posts).items())
    return ", ".join(f"{name}={_brief(_with_group_names(name, value))}" for name, value in plain_fields(event).items())


def plain_fields(event: Event) -> Data:
    """Columns of rows are given by their number of rows. The scenario is left out."""
    fields = {
        name: value for name, value in msgspec.structs.asdict(event).items() if not isinstance(value, msgspec.Raw)
    }
    return msgspec.json.decode(msgspec.json.encode(fields, enc_hook=len), type=dict)


def described_fields(event: Event) -> Data:
    """An event's plain fields, with the counts that its sentence gives, and its groups by name."""
    fields = plain_fields(event)
    if isinstance(event, _WITH_USERS_KEYS):
        return fields
    if isinstance(event, PostsPublished):
        return fields | {"posts": list(map(post_fields, event.posts))} | _counts(event)
    return with_group_ids(fields) | _counts(event)


def with_group_ids(fields: Data) -> Data:
    """Fields with a name such as S1 beside each index of a group, at any depth: `group` gains `group_id`."""
    named = {name: with_group_ids(value) if isinstance(value, dict) else value for name, value in fields.items()}
    for name, value in fields.items():
        if name in _GROUP_FIELDS or (name.endswith("_by_group") and isinstance(value, list | dict)):
            named[f"{name}_id"] = _with_group_names(name, value)
    return named


def _counts(event: Event) -> Data:
    match event:
        case LeadsArrived():
            return _counted_by_name(Fate, event.leads["fate"])
        case SubscribersReconsidered():
            return _counted_by_name(Verdict, event.renewals["verdict"])
        case EnterprisesMoved() | ThreadsLapsed() | ThreadsRejected():
            counts = _counted_by_name(MoveKind, event.moves["kind"])
            return {name: count for name, count in counts.items() if name != "none"}
        case BillsPaid():
            return {"amount_cents": int(event.bills["amount_cents"].sum())}
        case AdsShown():
            return {"income_cents": event.income_cents}
        case DayClosed():
            return {"subscribers": int(event.groups["subscribers"].sum())}
        case PostsPublished():
            kinds = Counter(post.kind for post in event.posts)
            return {f"{kind}_posts": kinds[kind] for kind in get_args(Post.__annotations__["kind"])}
    return {}


def post_fields(post: Post) -> Data:
    """A post's facts, with its author's group by name if it has one. The log leaves out the first group's index."""
    fields: Data = msgspec.to_builtins(post)
    return fields | {"group_id": GROUPS[post.group]} if post.kind in ("customer", "comment") else fields


def words(member: IntEnum) -> str:
    """An enum member's name as plain words."""
    return member.name.lower().replace("_", " ")


def _tally(kind: type[IntEnum], codes: Any) -> str:
    return _listed((words(kind(code)), count) for code, count in enumerate(np.bincount(codes).tolist()) if count)


def _counted_by_name(kind: type[IntEnum], codes: Any) -> dict[str, int]:
    counts = np.bincount(codes, minlength=max(kind) + 1).tolist()
    return {member.name.lower(): counts[member] for member in kind}


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts)


def _with_group_names(field: str, value: Any) -> Any:
    """A field's value with names in place of the indexes by which events know groups."""
    if field.endswith("by_group") and isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value) if item}
    if isinstance(value, dict) and field.endswith("by_group"):
        return {GROUPS[int(key)] if key.isdecimal() else key: item for key, item in value.items()}
    if isinstance(value, dict):
        return {name: _with_group_names(name, item) for name, item in value.items()}
    return GROUPS[value] if field in _GROUP_FIELDS and isinstance(value, int) else value


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_brief(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    return f"{round(value, 4):.15g}" if isinstance(value, float) else str(value)
