"""Counting refused commands by their kind."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, get_args

from ceosim.domain.notes.journal import CommandHandled
from ceosim.engine.errors import RefusalKind

# How release 0.1.0 worded each kind. Its logs name no kind, so they are read by these. The first that matches wins.
_OLD_WORDINGS: dict[RefusalKind, str] = {
    "invented_tool": r"unknown tool ",
    "invented_argument": r"unknown argument |\w+ takes no arguments",
    "unknown_name": r"unknown ",
    "bad_value": r"\w+(:| needs | lacks | takes | is blank)|content has |give |advertising of ",
    "no_cash": r"[\w ]+ costs \$[\d,.]+, and cash is ",
    "game_over": r"[\w ]+, so play is over",
    "other": r"",
}


def kind_in_old_log(cause: str) -> RefusalKind:
    """The kind of a refusal that was logged with only its wording."""
    return next(kind for kind, pattern in _OLD_WORDINGS.items() if re.match(pattern, cause))


def count_refusals(refused: Iterable[CommandHandled]) -> dict[str, Any]:
    """The number of refusals in all and of each kind."""
    kinds = Counter(call.refusal_kind or kind_in_old_log(call.refusal or "") for call in refused)
    return {"refusals": kinds.total()} | {f"refused_{kind}": kinds[kind] for kind in get_args(RefusalKind)}
