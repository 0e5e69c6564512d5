"""The steps that call a model."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from ceosim.api.cases import models
from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.cases.options import AnswersFiles, Attributes, CasesFile, Hide, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.ratings_file import MODEL_LABELLED

Model = Annotated[str, Parameter(help="As Inspect names it: provider/model.")]
BaseUrl = Annotated[str | None, Parameter(help="The provider's address, if not its usual one.")]
Connections = Annotated[int, Parameter(validator=validators.Number(gte=1), help="Requests at a time.")]


def answer(
    cases: CasesFile,
    /,
    *,
    model: Model,
    out: Annotated[Path, Parameter(help="The .jsonl file that the answers are added to.")],
    author: Annotated[str | None, Parameter(help="The name on the answers, if not the model's.")] = None,
    base_url: BaseUrl = None,
    connections: Connections = 8,
    json: JsonFlag = False,
) -> int:
    """Have a model answer the cases. It sees each situation, and never a checklist."""
    with percent_bar(model) as show:
        asked = models.answer(
            cases, model=model, out=out, author=author, base_url=base_url, connections=connections, on_progress=show
        )
    return _report("Answered", asked, json)


def judge(
    cases: CasesFile,
    answers: AnswersFiles,
    /,
    *,
    model: Model,
    out: Annotated[Path, Parameter(help="The CSV file that the ratings are added to.")],
    attributes: Attributes = None,
    hide: Hide = None,
    seed: Annotated[int, Parameter(help="Sets the order in which the judge sees the answers.")] = 0,
    base_url: BaseUrl = None,
    connections: Connections = 8,
    json: JsonFlag = False,
) -> int:
    """Have a model fill in the review form. Its ratings are marked model-labelled."""
    with percent_bar(model) as show:
        asked = models.judge(
            cases,
            answers,
            model=model,
            out=out,
            attributes=attributes,
            hide=hide,
            seed=seed,
            base_url=base_url,
            connections=connections,
            on_progress=show,
        )
    return _report(f"Rated ({MODEL_LABELLED})", asked, json)


def _report(verb: str, asked: models.Asked, json: bool) -> int:
    print_remarks(asked["notes"])
    failed, done = asked["failed"], asked["added"] + asked["already_done"]
    if json:
        print_json(asked)
    else:
        by_cause: dict[str, list[str]] = {}
        for case, cause in sorted(failed.items()):
            by_cause.setdefault(cause, []).append(case)
        print_remarks(f"{some_of(cases)}: {cause}" for cause, cases in by_cause.items())
        retry = " Run the same command to try the rest again." if failed else ""
        print(f"{verb}: {done} of {done + len(failed)} cases, {asked['added']} of them new, in {asked['out']}.{retry}")
    return 1 if failed else 0
