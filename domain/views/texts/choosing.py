"""Choosing words by a hash, the same on every machine and in every version."""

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
    """Picks for different purposes are independent."""
    return choices[xxhash.xxh3_64_intdigest(b"%d %b" % (key, purpose.encode())) % len(choices)]
