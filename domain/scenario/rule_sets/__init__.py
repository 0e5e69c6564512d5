"""The rule sets. Each is a TOML file here, named for the set, with the switches and figures that differ from
`default.toml`. A file that says `extends = "NAME"` starts from that set instead.

A set that has been released never changes: the same seed and actions give the same game for ever.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from ceosim.engine.errors import unknown_name

DEFAULT_RULE_SET = "standard"
MIXED = "mixed"  # the name of a game whose switches are those of no set


@cache
def rule_set_names() -> tuple[str, ...]:
    """The name of every set, the default first."""
    names = [file.name.removesuffix(".toml") for file in files(__package__).iterdir() if file.name.endswith(".toml")]
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_RULE_SET, name)))


def rule_set_changes(name: str) -> list[dict[str, Any]]:
    """What turns the default figures into a set's: the changes of the sets that it extends, and then its own."""
    if name not in rule_set_names():
        raise unknown_name("rule set", name, rule_set_names())
    changes = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
    extended = changes.pop("extends", None)
    return [*(rule_set_changes(extended) if extended else ()), changes]
