"""The result of one game, and the setting that it was played in."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import xxhash
from msgspec import Struct

from ceosim.replays.output.labels import counted

Status = Literal["horizon", "bankrupt", "crashed", "timed_out", "incomplete"]
FINISHED = ("horizon", "bankrupt")


class Setting(Struct, frozen=True):
    """Only games of the same setting can be compared. A file from elsewhere may leave any part blank."""

    scenario: str = ""  # a name for people
    scenario_id: str = ""
    rules: str = ""
    rules_version: int | None = None
    days: int | None = None

    @classmethod
    def of(cls, name: str, encoded_scenario: bytes, rules: str, rules_version: int, days: int) -> Self:
        return cls(name, fingerprint(encoded_scenario), rules, rules_version, days)

    @property
    def key(self) -> tuple[object, ...]:
        return (self.scenario_id or self.scenario).casefold(), self.rules.casefold(), self.rules_version, self.days


class Result(Struct, frozen=True, kw_only=True):
    agent: str
    agent_id: str = ""  # changes with the agent's code
    setting: Setting
    seed: int | None
    status: Status
    final_cash: float | None
    survival_days: int | None
    scored: bool | None = None
    cost_usd: float | None = None
    series: Path | None = None  # where its daily series would be: a sweep's file of it, or its run's folder

    @property
    def score(self) -> float:
        return score_of(self.status, self.final_cash)


def distinct_labels(settings: Sequence[Setting]) -> list[str]:
    """A brief label for each setting, which names only the parts in which they differ."""
    parts = [(each.scenario, each.rules, counted(each.days, "day") if each.days else "") for each in settings]
    differing = [place for place, values in enumerate(zip(*parts, strict=True)) if len(set(values)) > 1] or [0]
    labels = [", ".join(filter(None, (each[place] for place in differing))) or "All results" for each in parts]
    uses = Counter(labels)
    return [
        label
        if uses[label] == 1
        else f"{label} ({each.scenario_id or 'unknown figures'}, v{each.rules_version or '?'})"
        for label, each in zip(labels, settings, strict=True)
    ]


def score_of(status: Status, final_cash: float | None) -> float:
    """Final cash, and zero for any game that did not reach the horizon."""
    return (final_cash or 0.0) if status == "horizon" else 0.0


def fingerprint(*parts: bytes) -> str:
    """A short id for some contents. It starts with a letter that no spreadsheet takes for part of a number."""
    return fingerprint_of_hashes(*map(xxhash.xxh3_64_digest, parts))


def fingerprint_of_hashes(*hashes: bytes) -> str:
    """The same id, from the 8-byte hash of each part."""
    return f"x{xxhash.xxh3_64_hexdigest(b''.join(hashes))[:12]}"
