"""The errors that a user is meant to read."""

import difflib
from collections.abc import Iterable
from typing import Literal, Self

# Logs store these names, and scores count refusals under them.
RefusalKind = Literal[
    "invented_tool", "invented_argument", "unknown_name", "bad_value", "no_cash", "game_over", "other"
]


class Refused(Exception):
    """A request that was not carried out, so that nothing changed.

    The message names the cause in one line, for people. `kind` sorts it for programs, and `argument` names the
    argument of a tool that is at fault, if one is.
    """

    kind: RefusalKind = "other"
    argument: str | None = None

    def of_kind(self, kind: RefusalKind) -> Self:
        """This refusal, marked with its kind."""
        self.kind = kind
        return self

    def about(self, argument: str | None) -> Self:
        """This refusal, marked with the argument that it concerns."""
        self.argument = argument
        return self


class DamagedLog(Refused):
    """A stored log is not what was written."""


def unknown_name(noun: str, name: object, choices: Iterable[str]) -> Refused:
    """A refusal of a wrong name that points to the nearest right one, and lists the choices when they are few."""
    by_folded = {choice.casefold(): choice for choice in choices}
    shown = str(name)[:80]
    message = f"unknown {noun} {shown!r}."
    if nearest := difflib.get_close_matches(shown.casefold(), by_folded, n=1):
        message += f" Did you mean {by_folded[nearest[0]]!r}?"
    if 0 < len(by_folded) <= 30:
        message += f" Choices: {', '.join(by_folded.values())}."
    return Refused(message).of_kind("invented_tool" if noun == "tool" else "unknown_name")
