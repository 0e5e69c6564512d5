"""What everyone in a contest knows. It is the file `contest.json`, which the organiser hands to entrants."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.scenario.quantities import Share
from ceosim.domain.validation import plain_data, reworded
from ceosim.engine.errors import Refused
from ceosim.replays.agents.plan import Plan
from ceosim.replays.input.data_files import read_data

FORMAT_VERSION = 1
TERMS_FILE = "contest.json"
DEFAULT_PLAN = Path(__file__).with_name("execution_plan.toml")

Track = Literal["planning", "execution"]
TRACKS: tuple[Track, ...] = get_args(Track)

Weight = Annotated[float, Meta(ge=0, le=1e6)]
SeedText = Annotated[str, Meta(pattern=r"^[0-9]{1,39}$")]  # seeds may have 128 bits, more than JSON's numbers hold


class _Part(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Weights(_Part, frozen=True):
    """The defaults are those of the CODS 2025 AssetOpsBench challenge."""

    public: Weight = 0.6
    hidden: Weight = 0.3
    worst: Weight = 0.1
    planning: Weight = 0.4
    execution: Weight = 0.6


class Faults(_Part, frozen=True):
    """The chances that a request in the execution track meets each fault."""

    fail: Share = 0.1
    time_out: Share = 0.1
    late: Share = 0.05
    late_seconds: Annotated[float, Meta(ge=0, le=60)] = 0.5

    def __post_init__(self) -> None:
        if self.fail + self.time_out + self.late > 1:
            raise ValueError("the chances of faults add up to more than 1")


class Contest(_Part, frozen=True, kw_only=True):
    """A contest's terms: its scenario, seeds, limits and weights."""

    format_version: int = FORMAT_VERSION
    rules_version: int = RULES_VERSION
    name: str
    rules: str
    scenario: list[dict[str, Any]]  # changes to the default figures, in order
    public_seeds: Annotated[list[SeedText], Meta(min_length=1)]
    hidden_seeds_hash: str  # lets entrants check afterwards that the seeds were not chosen to suit anyone
    limit_seconds: Annotated[float, Meta(gt=0, le=86_400)]
    limit_memory_mb: Annotated[int, Meta(ge=64, le=2**20)]
    full_score_cash: Annotated[float, Meta(gt=0, le=1e15)]
    weights: Weights
    faults: Faults
    plan: Plan

    def build_scenario(self) -> Scenario:
        return build_scenario(self.rules, *self.scenario)


def checked_contest(data: Any, source: str) -> Contest:
    """A contest's terms from plain data, refused if they cannot be played."""
    if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
        raise Refused(f"{source} has format {version}, and this ceosim reads up to {FORMAT_VERSION}. Upgrade ceosim.")
    try:
        contest = msgspec.convert(data, Contest)
    except msgspec.ValidationError as error:
        raise Refused(f"{source}: {reworded(str(error).replace('$.', ''))}.") from None
    if not 0 < contest.build_scenario().cash < contest.full_score_cash:
        raise Refused(f"{source}: the opening cash must be above 0 and below the cash for a full score.")
    return contest


def read_contest(path: Path) -> Contest:
    """From a contest's folder, or from its public file alone."""
    file = path / TERMS_FILE if path.is_dir() else path
    return checked_contest(plain_data(read_data(file)), str(file))


def seeds_hash(seeds: Sequence[str]) -> str:
    """The hash that commits an organiser to the hidden seeds."""
    return hashlib.sha256(",".join(seeds).encode()).hexdigest()
