"""The steps that call a model. Each stores replies as they arrive, and a second run asks only for what is missing."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from ceosim.api.cli.cases.options import AnswersFiles, Attributes, CasesFile, Hide, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, progress
from ceosim.api.models.cases import Request, ask_all
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.answer import Answer, answers_by_case, read_answers
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import Case, read_cases
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.judge import JudgeForm, solver_answer, solver_prompt
from ceosim.replays.evaluation.cases.outputs import has_content
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import (
    MODEL_LABELLED,
    append_ratings,
    check_appendable,
    read_ratings,
    require_csv,
)
from ceosim.replays.evaluation.cases.records import append_record, require_appendable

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
    require_appendable(out)
    read, name = read_cases(cases), " ".join((author or "").split()) or model
    earlier = read_answers([out]) if has_content(out) else []
    done = {one.case.casefold() for one in earlier if one.author.casefold() == name.casefold()}

    def store(case: Case, reply: str) -> None:
        append_record(out, solver_answer(case, name, reply))

    wanted = [case for case in read if case.id.casefold() not in done]
    requests = [Request(case.id, solver_prompt(case), partial(store, case)) for case in wanted]
    failed = _ask(model, requests, base_url, connections)
    return _report("Answered", len(requests), len(read), failed, out, json)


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
    require_csv(out)
    read, names = read_cases(cases), attribute_names(attributes)
    given = read_answers(answers, read)
    grouped, blind = answers_by_case(given), Blind(read, given, hide or ())
    done = _judged(out, model, names, grouped) if has_content(out) else set()

    def store(form: JudgeForm, reply: str) -> None:
        append_ratings(out, form.ratings(reply), names)

    wanted = [case for case in read if case.id in grouped and case.id not in done]
    forms = {case.id: JudgeForm(case, grouped[case.id], model, names, blind, seed) for case in wanted}
    requests = [Request(case, form.prompt(), partial(store, form)) for case, form in forms.items()]
    failed = _ask(model, requests, base_url, connections)
    print_remarks(blind.remarks())
    return _report(f"Rated ({MODEL_LABELLED})", len(requests), len(grouped), failed, out, json)


def _judged(out: Path, model: str, attributes: Sequence[str], grouped: dict[str, list[Answer]]) -> set[str]:
    check_appendable(out, attributes)
    rated: dict[str, set[str]] = {}
    for rating in read_ratings([out], attributes).ratings:
        if rating.reviewer.casefold() == model.casefold() and rating.case in grouped:
            rated.setdefault(rating.case, set()).add(rating.author)
    if changed := [case for case, authors in rated.items() if authors != {one.author for one in grouped[case]}]:
        raise Refused(f"{out} ranks other authors on {some_of(changed)}, and ranks cannot be merged. Use a new file.")
    return set(rated)


def _ask(model: str, requests: Sequence[Request], base_url: str | None, connections: int) -> dict[str, str]:
    if not requests:
        return {}
    with progress(model, len(requests)) as show:
        return ask_all(model, requests, base_url=base_url, connections=connections, on_progress=show)


def _report(verb: str, asked: int, total: int, failed: dict[str, str], out: Path, json: bool) -> int:
    if json:
        print_json({"added": asked - len(failed), "already_done": total - asked, "failed": failed, "out": out})
    else:
        by_cause: dict[str, list[str]] = {}
        for case, cause in sorted(failed.items()):
            by_cause.setdefault(cause, []).append(case)
        print_remarks(f"{some_of(cases)}: {cause}" for cause, cases in by_cause.items())
        retry = " Run the same command to try the rest again." if failed else ""
        print(f"{verb}: {total - len(failed)} of {total} cases, {asked - len(failed)} of them new, in {out}.{retry}")
    return 1 if failed else 0
