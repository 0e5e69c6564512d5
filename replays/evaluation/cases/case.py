"""A case, the file that holds cases, and the checks that a case must pass."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.evaluation.cases.giveaway import giveaway
from ceosim.replays.evaluation.cases.records import Record, convert, plain_choice, read_records

DOMAINS = ("finance", "marketing", "business", "product")
FEWEST_CRITERIA, MOST_CRITERIA = 5, 10
USUAL_WORDS = range(100, 301)
MOST_WORDS = 2_000
HORIZON_DAYS = 84  # from a case's day to the day on which cash is compared, unless it says otherwise

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


class Origin(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Where in a simulated game the case stands."""

    run: str
    day: Annotated[int, msgspec.Meta(ge=0)]
    until: int | None = None  # the day on which cash is compared
    digest: str | None = None  # of the world, so that another game in the same folder is noticed
    rules: str | None = None  # the run's rule set, so that its tools can be described without the run


class Evidence(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The what-if behind a criterion: its calls, and their effect on cash in dollars with its interval."""

    calls: tuple[str, ...]
    mean: float
    low: float
    high: float


class Case(msgspec.Struct, frozen=True, omit_defaults=True):
    """A business situation, with the checklist by which answers to it are rated."""

    id: str
    domain: str
    situation: str
    checklist: tuple[str, ...]
    reference: str | None = None
    origin: Origin | None = None
    evidence: tuple[Evidence, ...] = ()


def read_cases(path: Path) -> list[Case]:
    """The cases of a file, all of which must pass the checks."""
    cases = read_unchecked_cases(path)
    rejected = [f"case {case.id!r}: {reason}" for case in cases for reason in rejections(case)]
    if rejected:
        raise Refused(
            f"{path}: {some_of(rejected, '; ')}. Mend the file, or keep the rest with `ceosim cases check --out`."
        )
    return cases


def read_unchecked_cases(path: Path) -> list[Case]:
    """The cases of a file, whether or not they pass the checks on their content."""
    faults = Faults()
    cases: list[Case] = []
    places: dict[str, str] = {}
    for place, record in read_records(path, "cases", Case):
        with faults.at(place):
            case = _case(record)
            if places.setdefault(case.id.casefold(), place) != place:
                raise Refused(f"the id {case.id!r} is already used at {places[case.id.casefold()]}")
            cases.append(case)
    faults.refuse_if_any()
    return cases


def rejections(case: Case) -> list[str]:
    """Why the case cannot be used. Empty if it can."""
    words = len(case.situation.split())
    if words > MOST_WORDS:
        return [f"the situation has {words} words, and the most is {MOST_WORDS}"]
    if not FEWEST_CRITERIA <= len(case.checklist) <= MOST_CRITERIA:
        return [f"the checklist needs {FEWEST_CRITERIA} to {MOST_CRITERIA} criteria and has {len(case.checklist)}"]
    reasons = [] if case.domain in DOMAINS else [str(unknown_name("domain", case.domain, DOMAINS)).rstrip(".")]
    counts = Counter(criterion.casefold().rstrip(".") for criterion in case.checklist)
    reasons += [f"the criterion {criterion!r} is doubled" for criterion, count in counts.items() if count > 1]
    for number, criterion in enumerate(case.checklist, 1):
        if sentence := giveaway(case.situation, criterion):
            reasons.append(f"the situation gives away criterion {number} ({criterion!r}) in {sentence[:200]!r}")
    return reasons


def advice(case: Case) -> str | None:
    """What is unusual about a case, short of a reason to reject it."""
    words = len(case.situation.split())
    return None if words in USUAL_WORDS else f"the situation has {words} words, where about 200 is usual"


def _case(record: Record) -> Case:
    if isinstance(checklist := record.get("checklist"), str):
        record["checklist"] = [_BULLET.sub("", line) for line in checklist.splitlines()]
    case = convert(record, Case)
    criteria = tuple(" ".join(criterion.split()) for criterion in case.checklist if criterion.strip())
    return msgspec.structs.replace(case, domain=plain_choice(case.domain), checklist=criteria)
