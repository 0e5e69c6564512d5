"""The names that the audit knows for columns and statuses."""

from collections.abc import Mapping

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.audit.log import BEHAVIOUR, COSTS, HIDDEN, MODE, PUBLIC, STATUSES, TERM, WEIGHT
from ceosim.replays.output.sheets import column_key

# Each column, with the other headers it may go by.
COLUMNS: dict[str, tuple[str, ...]] = {
    "id": ("submission_id", "submission"),
    "submitted_at": ("submitted", "timestamp", "submission_date", "date"),
    "team": ("team_name", "teamname", "entrant", "participant", "agent"),
    "track": (),
    "status": ("state",),
    "cause": ("failure_cause", "error"),
    "selected": (),
    PUBLIC: ("publicscore", "public", "score"),
    HIDDEN: ("private_score", "privatescore", "hidden", "private"),
    "tokens": ("total_tokens",),
    "calls": ("tool_calls", "api_calls"),
    "seconds": ("duration_seconds", "wall_seconds"),
    "cost_usd": ("cost",),
    "track_weight": (),
}
FAMILIES = (TERM, WEIGHT, BEHAVIOUR, MODE)

_STATUS_WORDS = {
    "finished": "finished ok success successful succeeded complete completed done scored verified bankrupt horizon",
    "failed": "failed failure error errored crash crashed timeout timed_out invalid rejected",
    "cancelled": "cancelled canceled withdrawn",
    "pending": "pending submitting submitted queued running scoring",
}


def is_numeric(column: str) -> bool:
    """Whether a column holds numbers."""
    return column in (PUBLIC, HIDDEN, *COSTS, "track_weight") or column.startswith(FAMILIES)


def spelled(column: str) -> str:
    """A column's name in the audit's own spelling."""
    return BEHAVIOUR + column.removeprefix("behavior_") if column.startswith("behavior_") else column


def checked_mapping(mapping: Mapping[str, str]) -> dict[str, str]:
    """The user's names for columns, refused unless the audit knows what they stand for."""
    checked = {spelled(column_key(column)): header for column, header in mapping.items()}
    for column in checked:
        if column not in COLUMNS and not column.startswith(FAMILIES):
            raise unknown_name("audit column", column, [*COLUMNS, *(f"{family}NAME" for family in FAMILIES)])
    return checked


def status_meanings(own: Mapping[str, str]) -> dict[str, str]:
    """What each word for a status means, including the user's own words."""
    meanings = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
    for word, status in own.items():
        if column_key(status) not in STATUSES:
            raise Refused(f"--status {word}={status}: {unknown_name('status', status, STATUSES)}")
        meanings[status_key(word)] = column_key(status)
    return meanings


def status_key(word: str) -> str:
    """The form in which words for statuses are compared."""
    return column_key(word) or word  # a tick or a cross has no letters
