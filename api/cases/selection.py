"""The steps that choose among cases."""

from pathlib import Path
from typing import TypedDict

from ceosim.api.arguments import Location, Locations, paths
from ceosim.api.conversion import as_result
from ceosim.replays.evaluation.cases import gate as difficulty
from ceosim.replays.evaluation.cases.case import Case, advice, read_cases, read_unchecked_cases, rejections
from ceosim.replays.evaluation.cases.ratings_file import read_ratings
from ceosim.replays.evaluation.cases.records import require_writable, write_records
from ceosim.replays.output.frames import Table


class Checked(TypedDict):
    """The ids of the cases that pass, and the reasons against each of the others."""

    kept: list[str]
    rejected: dict[str, list[str]]
    notes: list[str]
    out: str | None


class GatedCase(TypedDict):
    """A case with the solver's share of its checklist."""

    case: str
    checklist: float
    kept: bool


class Gated(TypedDict):
    """Which cases are hard enough for a solver."""

    solver: str
    model_labelled: bool
    cases: Table[GatedCase]
    out: str | None


def check(cases: Location, *, out: Location | None = None) -> Checked:
    """Check a file of cases. Those that pass can be written to `out`."""
    if out:
        require_writable(Path(out))
    read = read_unchecked_cases(Path(cases))
    rejected = {case.id: reasons for case in read if (reasons := rejections(case))}
    kept = [case for case in read if case.id not in rejected]
    remarks = [f"case {case.id!r}: {text}." for case in kept if (text := advice(case))]
    return Checked(kept=[case.id for case in kept], rejected=rejected, notes=remarks, out=_write(out, kept))


def gate(cases: Location, ratings: Locations, *, solver: str, out: Location | None = None) -> Gated:
    """Keep the cases on which a solver meets under 60% of the checklist. They can be written to `out`."""
    if out:
        require_writable(Path(out))
    read, rated = read_cases(Path(cases)), read_ratings(paths(ratings)).ratings
    gated = difficulty.gate(read, rated, solver)
    by_model = any(one.model_labelled for one in rated if one.author.casefold() == solver.casefold())
    written = _write(out, [case for case, verdict in zip(read, gated, strict=True) if verdict.kept])
    return as_result(Gated, {"solver": solver, "model_labelled": by_model, "cases": gated, "out": written})


def _write(out: Location | None, kept: list[Case]) -> str | None:
    if not (out and kept):
        return None
    write_records(Path(out), kept)
    return str(Path(out))
