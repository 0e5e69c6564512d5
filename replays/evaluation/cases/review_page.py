"""A reviewer's page. Texts are written into it as HTML text, and its script handles only codes and marks."""

from collections.abc import Sequence
from importlib.resources import files

from ceosim.replays.evaluation.cases.form import VERDICT_SPELLINGS, ShownCase, criterion_question
from ceosim.replays.evaluation.cases.rating import ATTRIBUTES, SCALE, VERDICTS
from ceosim.replays.output.pages import Section, page, render

INSTRUCTIONS = (
    "Read the situation, then rate each answer from 1 (poor) through 3 (acceptable) to 5 (excellent), mark each "
    "criterion as met, partly or unmet, and rank the answers. The writers did not see the criteria. Answers are in "
    "random order, and […] stands for a hidden name."
)

_SCRIPTS = ("review.js", "review_keys.js", "review_sheets.js", "review_files.js")


def review_page(form: Sequence[ShownCase], attributes: Sequence[str]) -> str:
    """The HTML on which a reviewer fills in a form."""
    assets = files(__package__) / "templates"
    return page(
        "Blind review",
        render(__package__, "review_top.html", instructions=INSTRUCTIONS, verdict_spellings=VERDICT_SPELLINGS),
        *(_case(number, case, attributes) for number, case in enumerate(form, 1)),
        render(__package__, "review_toolbar.html"),
        subtitle=f"Cases: {len(form)}. Answers: {sum(len(case.answers) for case in form)}.",
        extra_style=(assets / "review.css").read_text(encoding="utf-8"),
        script="\n".join((assets / name).read_text(encoding="utf-8") for name in _SCRIPTS),
    )


def _case(number: int, case: ShownCase, attributes: Sequence[str]) -> Section:
    questions = render(
        __package__,
        "review_case.html",
        number=number,
        case=case,
        attributes={name: ATTRIBUTES.get(name, "") for name in attributes},
        scale=SCALE,
        verdicts=VERDICTS,
        criterion_question=criterion_question,
    )
    return Section(f"Case {number}: {case.domain}", questions)
