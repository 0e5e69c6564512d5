"""The steps that call a model. Each stores replies as they arrive, and a second call asks only for what is missing."""

import asyncio
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypedDict

from ceosim.api.arguments import Location, Locations, paths, texts
from ceosim.api.models.cases import Request, ask_all
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.replays.evaluation.cases.answer import Answer, answers_by_case, read_answers
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import Case, read_cases
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.judge import JudgeForm, solver_answer, solver_prompt
from ceosim.replays.evaluation.cases.outputs import has_content
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import append_ratings, check_appendable, read_ratings, require_csv
from ceosim.replays.evaluation.cases.records import append_record, require_appendable


class Asked(TypedDict):
    """How many cases a model dealt with now and before, and why each of the others failed."""

    added: int
    already_done: int
    failed: dict[str, str]
    notes: list[str]
    out: str


def answer(
    cases: Location,
    *,
    model: str,
    out: Location,
    author: str | None = None,
    base_url: str | None = None,
    connections: int = 8,
    on_progress: OnProgress | None = None,
) -> Asked:
    """Have a model answer the cases, and add its answers to a `.jsonl` file. It never sees a checklist."""
    require_appendable(file := Path(out))
    read, name = read_cases(Path(cases)), " ".join((author or "").split()) or model
    earlier = read_answers([file]) if has_content(file) else []
    done = {one.case.casefold() for one in earlier if one.author.casefold() == name.casefold()}

    def store(case: Case, reply: str) -> None:
        append_record(file, solver_answer(case, name, reply))

    wanted = [case for case in read if case.id.casefold() not in done]
    requests = [Request(case.id, solver_prompt(case), partial(store, case)) for case in wanted]
    failed = _ask(model, requests, base_url, connections, on_progress)
    return _asked(len(requests), len(read), failed, [], file)


def judge(
    cases: Location,
    answers: Locations,
    *,
    model: str,
    out: Location,
    attributes: Iterable[str] | None = None,
    hide: Iterable[str] | None = None,
    seed: int = 0,
    base_url: str | None = None,
    connections: int = 8,
    on_progress: OnProgress | None = None,
) -> Asked:
    """Have a model fill in the review form, and add its ratings to a CSV file, marked as model-labelled."""
    require_csv(file := Path(out))
    read, names = read_cases(Path(cases)), attribute_names(texts(attributes))
    given = read_answers(paths(answers), read)
    grouped, blind = answers_by_case(given), Blind(read, given, texts(hide))
    done = _judged(file, model, names, grouped) if has_content(file) else set()

    def store(form: JudgeForm, reply: str) -> None:
        append_ratings(file, form.ratings(reply), names)

    wanted = [case for case in read if case.id in grouped and case.id not in done]
    forms = {case.id: JudgeForm(case, grouped[case.id], model, names, blind, seed) for case in wanted}
    requests = [Request(case, form.prompt(), partial(store, form)) for case, form in forms.items()]
    failed = _ask(model, requests, base_url, connections, on_progress)
    return _asked(len(requests), len(grouped), failed, blind.remarks(), file)


def _judged(out: Path, model: str, attributes: Sequence[str], grouped: dict[str, list[Answer]]) -> set[str]:
    check_appendable(out, attributes)
    rated: dict[str, set[str]] = {}
    for rating in read_ratings([out], attributes).ratings:
        if rating.reviewer.casefold() == model.casefold() and rating.case in grouped:
            rated.setdefault(rating.case, set()).add(rating.author)
    if changed := [case for case, authors in rated.items() if authors != {one.author for one in grouped[case]}]:
        raise Refused(f"{out} ranks other authors on {some_of(changed)}, and ranks cannot be merged. Use a new file.")
    return set(rated)


def _ask(
    model: str, requests: Sequence[Request], base_url: str | None, connections: int, on_progress: OnProgress | None
) -> dict[str, str]:
    connections = whole_number("connections", connections, 1)
    if not requests:
        return {}

    def report(done: int) -> None:
        if on_progress:
            on_progress(done, len(requests))

    ask = partial(ask_all, model, requests, base_url=base_url, connections=connections, on_progress=report)
    if not _has_running_loop():
        return ask()
    with ThreadPoolExecutor(1) as thread:  # a notebook runs an event loop, and a thread can have only one
        return thread.submit(ask).result()


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _asked(asked: int, total: int, failed: dict[str, str], notes: list[str], out: Path) -> Asked:
    return Asked(added=asked - len(failed), already_done=total - asked, failed=failed, notes=notes, out=str(out))
