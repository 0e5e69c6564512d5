"""A reviewer's page. Texts are written into it as HTML text, and its script handles only codes and marks."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from ceosim.replays.evaluation.cases.form import ShownAnswer, ShownCase, criterion_question
from ceosim.replays.evaluation.cases.rating import ATTRIBUTES, SCALE, VERDICTS
from ceosim.replays.output.pages import Markup, Section, note, page, paragraph

INSTRUCTIONS = (
    "Read the situation, then rate each answer from 1 (poor) through 3 (acceptable) to 5 (excellent), mark each "
    "criterion as met, partly or unmet, and rank the answers. The writers did not see the criteria. Answers are in "
    "random order, and […] stands for a hidden name."
)

_TOOLBAR = Markup(
    """<div class="toolbar"><progress></progress><span id="status" role="status"></span>
<button type="button" id="next">Next blank</button><button type="button" id="save">Save ratings</button></div>
<noscript><p class="warning">This page needs JavaScript to keep and save your ratings.</p></noscript>
<p class="warning" id="unkept" hidden>This browser will not keep your work. Save before you close the page.</p>"""
)
_LOAD = Markup(
    '<p class="note"><label>To carry on in another browser, load a file that you saved: '
    '<input type="file" id="load" accept=".csv"></label> <span id="loaded" role="status"></span></p>'
)


def review_page(form: Sequence[ShownCase], attributes: Sequence[str]) -> str:
    """The HTML on which a reviewer fills in a form."""
    assets = files(__package__)
    return page(
        "Blind review",
        paragraph(INSTRUCTIONS),
        note(
            "Your work is kept in this browser as you go. When you are done, save and send the file to the organiser."
        ),
        _LOAD,
        *(_case(number, case, attributes) for number, case in enumerate(form, 1)),
        _TOOLBAR,
        subtitle=f"Cases: {len(form)}. Answers: {sum(len(case.answers) for case in form)}.",
        extra_style=assets.joinpath("review.css").read_text(encoding="utf-8"),
        script=assets.joinpath("review.js").read_text(encoding="utf-8"),
    )


def _case(number: int, case: ShownCase, attributes: Sequence[str]) -> Section:
    places = range(1, len(case.answers) + 1)
    ranking = Markup().join(_question(answer, "rank", f"Answer {answer.label}", places) for answer in case.answers)
    return Section(
        f"Case {number}: {case.domain}",
        Markup('<p class="prose situation">{}</p>').format(case.situation),
        *(_answer(answer, case.checklist, attributes) for answer in case.answers),
        Markup('<div class="ranking"><h3>Ranking</h3>{}{}</div>').format(
            note("1 is the best. Each place goes to one answer."), ranking
        ),
    )


def _answer(answer: ShownAnswer, checklist: Sequence[str], attributes: Sequence[str]) -> Markup:
    scores = (
        _question(answer, name, name.replace("_", " ").capitalize(), SCALE, ATTRIBUTES.get(name, ""))
        for name in attributes
    )
    verdicts = (_question(answer, criterion_question(index), text, VERDICTS) for index, text in enumerate(checklist))
    return Markup(
        '<article><div><div class="reading"><h3>Answer {}</h3><p class="prose">{}</p></div></div>'
        "<div><h4>Scores</h4>{}<h4>Checklist</h4>{}</div></article>"
    ).format(answer.label, answer.text, Markup().join(scores), Markup().join(verdicts))


def _question(answer: ShownAnswer, question: str, text: str, choices: Iterable[object], hint: str = "") -> Markup:
    name = f"{answer.code},{question}"  # the first two cells of its row in the saved file
    button = Markup('<label><input type="radio" name="{0}" value="{1}" autocomplete="off"><span>{1}</span></label>')
    return Markup(
        '<div class="question" role="radiogroup" aria-labelledby="{0}"><div id="{0}">{1}<small>{2}</small></div>'
        '<div class="choices">{3}</div></div>\n'
    ).format(name, text, hint, Markup().join(button.format(name, choice) for choice in choices))
