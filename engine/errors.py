"""The errors that a user is meant to read."""

import difflib
from collections.abc import Iterable


class Refused(Exception):
    """The request was not carried out, and nothing changed. The message names the cause in one line."""


class DamagedLog(Refused):
    """A stored log is not what was written."""


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> Refused:
    """A refusal of a wrong name that points to the nearest right one, and lists the choices when they are few."""
    by_folded = {choice.casefold(): choice for choice in choices}
    shown = str(name)[:80]
    message = f"unknown {kind} {shown!r}."
    if nearest := difflib.get_close_matches(shown.casefold(), by_folded, n=1):
        message += f" Did you mean {by_folded[nearest[0]]!r}?"
    if 0 < len(by_folded) <= 30:
        message += f" Choices: {', '.join(by_folded.values())}."
    return Refused(message)
