"""The log as lines that a person can read."""

from collections.abc import Iterable, Iterator

from ceosim.domain import notes
from ceosim.domain.catalog import EVENTS, read_events
from ceosim.domain.command import Data
from ceosim.domain.names import OBSERVER_ID
from ceosim.domain.play import Event
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.store.log import Kind
from ceosim.replays.reading.sentences import described_fields, sentence, with_group_ids
from ceosim.replays.reading.story import ABOUT_CUSTOMERS, Line, part_in
from ceosim.replays.run.history import History

_KINDS = {kind.__name__.lower(): kind for kind in EVENTS}
# No day holds a note, and days are nearly all of a log's size.
_NOTES = frozenset(kind for kind in EVENTS if kind.__module__.startswith(notes.__name__))
_BETWEEN_DAYS = frozenset(Kind) - {Kind.DAY}


def happenings(
    history: History, days: range | None = None, kinds: Iterable[str] = (), customer: int | None = None
) -> Iterator[Data]:
    """Events, oldest first. With a customer, only that customer's part in each."""
    wanted = frozenset(map(_kind_named, kinds) if kinds else EVENTS)
    if customer is not None:
        customer = whole_number("customer", customer, OBSERVER_ID + 1)
        wanted &= ABOUT_CUSTOMERS
    log, found = history.log, False
    span = (log.first_position(days.start), log.first_position(days.stop) - 1) if days else ()
    for entry in log.entries_of(_BETWEEN_DAYS, *span) if wanted <= _NOTES else log.entries(*span):
        for event in read_events(entry.payload, wanted):
            for text, fields in _story(event, customer) if customer else [(sentence(event), described_fields(event))]:
                found = True
                yield {"day": entry.day, "kind": type(event).__name__, "text": text, "fields": fields}
    if customer and not (found or days or kinds):
        raise Refused(f"this run has no customer {customer}.")


def _story(event: Event, customer: int) -> Iterator[Line]:
    return ((text, with_group_ids(fields)) for text, fields in part_in(event, customer))


def day_range(history: History, days: int | range | None) -> range | None:
    """One day or several. The first must have been played."""
    if days is None:
        return None
    if isinstance(days, range) and (not days or days.step != 1):
        raise Refused("the days must run forwards, one at a time.")
    first, last = (days[0], days[-1]) if isinstance(days, range) else (days, days)
    first = whole_number("day", first, 0, history.log.head.day)
    return range(first, min(int(last), history.log.head.day) + 1)


def _kind_named(name: str) -> type[Event]:
    if kind := _KINDS.get(name.lower().replace("_", "").replace("-", "")):
        return kind
    raise unknown_name("kind of event", name, [kind.__name__ for kind in EVENTS])
