"""The kinds of refused command, told apart by the logged cause."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

# The first that matches wins. Old logs keep their wording, so add to these patterns when a refusal is reworded.
_KINDS = {
    "invented_tool": r"unknown tool ",
    "invented_argument": r"unknown argument |\w+ takes no arguments",
    "unknown_name": r"unknown ",
    "bad_value": r"\w+(:| needs | lacks | takes | is blank)|content has |give |advertising of ",
    "no_cash": r"[\w ]+ costs \$[\d,.]+, and cash is ",
    "game_over": r"[\w ]+, so play is over",
    "other": r"",
}


def count_refusals(causes: Iterable[str]) -> dict[str, Any]:
    kinds = Counter(next(kind for kind, pattern in _KINDS.items() if re.match(pattern, cause)) for cause in causes)
    return {"refusals": kinds.total()} | {f"refused_{kind}": kinds[kind] for kind in _KINDS}
