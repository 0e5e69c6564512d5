"""What is noted about a player's queries. None of it is part of the world."""

from ceosim.domain.play import Event
from ceosim.domain.validation import valid_unicode
from ceosim.engine.errors import Refused

MAX_NOTED_CHARACTERS = 100_000


class QueryAsked(Event, omit_defaults=True):
    """A query of the player's. Its answer is not kept, since the log up to here gives it again."""

    sql: str
    refusal: str | None = None

    @classmethod
    def of(cls, sql: object, refusal: Refused | None = None) -> "QueryAsked":
        """The note of whatever was sent as a query, which need not be text, valid Unicode or of a sane length."""
        text = sql if isinstance(sql, str) else repr(sql)
        return cls(_storable(text), _storable(str(refusal)) if refusal else None)


def _storable(text: str) -> str:
    return valid_unicode(text[:MAX_NOTED_CHARACTERS])
