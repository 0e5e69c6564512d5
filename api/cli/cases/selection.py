"""The steps that choose among cases."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.cases.options import CasesFile, RatingsFiles, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases import gate as difficulty
from ceosim.replays.evaluation.cases.case import Case, advice, read_cases, read_unchecked_cases, rejections
from ceosim.replays.evaluation.cases.ratings_file import MODEL_LABELLED, read_ratings
from ceosim.replays.evaluation.cases.records import require_writable, write_records

KeptFile = Annotated[Path | None, Parameter(help="Write the cases that are kept to this .json or .jsonl file.")]


def check(cases: CasesFile, /, *, out: KeptFile = None, json: JsonFlag = False) -> int:
    """Check a file of cases. Exits with 1 if any is rejected."""
    if out:
        require_writable(out)
    read = read_unchecked_cases(cases)
    rejected = {case.id: reasons for case in read if (reasons := rejections(case))}
    kept = [case for case in read if case.id not in rejected]
    remarks = [f"case {case.id!r}: {text}." for case in kept if (text := advice(case))]
    written = _write(out, kept)
    if json:
        print_json({"kept": [case.id for case in kept], "rejected": rejected, "notes": remarks, "out": written})
    else:
        if rejected:
            print_table(("Rejected", "Why"), [(case, why) for case, reasons in rejected.items() for why in reasons])
        print_remarks(remarks)
        print(f"{len(kept)} of {len(read)} cases pass." + (f" Wrote {written}." if written else ""))
    return 1 if rejected else 0


def gate(
    cases: CasesFile,
    ratings: RatingsFiles,
    /,
    *,
    solver: Annotated[str, Parameter(help="The author whose ratings decide.")],
    out: KeptFile = None,
    json: JsonFlag = False,
) -> int:
    """Keep the cases on which a solver meets under 60% of the checklist. Exits with 1 if none is left."""
    if out:
        require_writable(out)
    read, rated = read_cases(cases), read_ratings(ratings).ratings
    gated = difficulty.gate(read, rated, solver)
    by_model = any(one.model_labelled for one in rated if one.author.casefold() == solver.casefold())
    kept = [case for case, verdict in zip(read, gated, strict=True) if verdict.kept]
    written = _write(out, kept)
    if json:
        print_json({"solver": solver, "model_labelled": by_model, "cases": gated, "out": written})
    else:
        rows = [(one.case, f"{one.checklist:.1%}", "kept" if one.kept else "too easy") for one in gated]
        print_table(("Case", f"Checklist ({MODEL_LABELLED})" if by_model else "Checklist", "Gate"), rows)
        print(f"{len(kept)} of {len(read)} cases are hard enough." + (f" Wrote {written}." if written else ""))
    return 0 if kept else 1


def _write(out: Path | None, kept: list[Case]) -> Path | None:
    if out is None or not kept:
        return None
    write_records(out, kept)
    return out
