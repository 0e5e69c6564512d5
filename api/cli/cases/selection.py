"""The steps that choose among cases."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cases import selection
from ceosim.api.cli.cases.options import CasesFile, RatingsFiles, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases.ratings_file import MODEL_LABELLED

KeptFile = Annotated[Path | None, Parameter(help="Write the cases that are kept to this .json or .jsonl file.")]


def check(cases: CasesFile, /, *, out: KeptFile = None, json: JsonFlag = False) -> int:
    """Check a file of cases. Exits with 1 if any is rejected."""
    checked = selection.check(cases, out=out)
    kept, rejected = len(checked["kept"]), checked["rejected"]
    if json:
        print_json(checked)
    else:
        if rejected:
            print_table(("Rejected", "Why"), [(case, why) for case, reasons in rejected.items() for why in reasons])
        print_remarks(checked["notes"])
        print(f"{kept} of {kept + len(rejected)} cases pass.{_wrote(checked['out'])}")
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
    gated = selection.gate(cases, ratings, solver=solver, out=out)
    kept = sum(one["kept"] for one in gated["cases"])
    if json:
        print_json(gated)
    else:
        rows = [
            (one["case"], f"{one['checklist']:.1%}", "kept" if one["kept"] else "too easy") for one in gated["cases"]
        ]
        print_table(("Case", f"Checklist ({MODEL_LABELLED})" if gated["model_labelled"] else "Checklist", "Gate"), rows)
        print(f"{kept} of {len(rows)} cases are hard enough.{_wrote(gated['out'])}")
    return 0 if kept else 1


def _wrote(file: str | None) -> str:
    return f" Wrote {file}." if file else ""
