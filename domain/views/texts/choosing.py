"""Choosing words by a hash, the same on every machine and in every version."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import xxhash


@cache
def word_lists(name: str) -> dict[str, Any]:
    """The lists of words in one of this package's TOML files."""
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


def pick(choices: Sequence[str], key: int, purpose: str) -> str:
    """One of the choices, by a hash of the key. Picks for different purposes are independent."""
    return choices[xxhash.xxh3_64_intdigest(b"%d %b" % (key, purpose.encode())) % len(choices)]


def pick_and_vary(patterns: Sequence[str], key: int, purpose: str) -> str:
    """One of the patterns, with one choice made at each `<a|b>` in it."""
    pattern = pick(patterns, key, purpose)
    return re.sub(r"<(.*?)>", lambda found: pick(found[1].split("|"), key, f"{purpose} at {found.start()}"), pattern)
