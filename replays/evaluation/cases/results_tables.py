"""The results as tables of text, the same in the terminal and on the page."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ceosim.replays.evaluation.cases.answer import Effect
from ceosim.replays.evaluation.cases.effects import MeanRating
from ceosim.replays.evaluation.cases.panel import PEOPLE, Panel
from ceosim.replays.evaluation.cases.results import Results
from ceosim.replays.evaluation.statistics import Estimate
from ceosim.replays.output.money import dollars

MADE_UP_WARNING = "These ratings are made up. They show how the results look, and say nothing of any person or model."

SOLVE_RATE, SCORES, TESTS, AGREEMENT = "Solve Rate", "Scores", "Paired tests", "Agreement between reviewers"
JUDGE, OVERLAP, CASH = "The judge against people", "Overlap with the references", "Ratings against cash"
EFFECTS = "Effects on cash"

# Each topic's method, in the order in which they are shown.
METHODS = {
    SOLVE_RATE: "Solved means a mean score of at least 3.0 and at least 60% of the checklist, with half credit for "
    "'partly'. Pooled averages an answer's ratings first. Brackets are 95% intervals over cases.",
    EFFECTS: "An answer's effect is the cash that its tool calls make, against doing nothing: $0 if it makes no call. "
    "Its interval is over futures. An author's is the mean over their answers that have one, with an interval from "
    "five answers up. The remarks name any answer that is left out.",
    SCORES: "Means over cases. The rubric is the mean of the attributes. Intervals need five cases.",
    TESTS: "On the cases that both authors answered. Holm's correction is over the pairs of each measure. 'Too few "
    "cases' means that even a lead on every case could be luck.",
    AGREEMENT: "Krippendorff's alpha is 1 for full agreement and 0 for chance.",
    JUDGE: "Against the people's mean for each answer. A slope or spread above 1 means that the judge stretches the "
    "scale, and an offset above 0 that it is kinder.",
    OVERLAP: "Sentence BLEU and the F score of ROUGE-Lsum, from 0 to 1.",
    CASH: "Of two answers to one case, how often the one that made more cash was rated better: 50% is chance. Clear "
    "pairs are those whose effects' intervals do not overlap.",
}
_METRIC_NAMES = {"bleu": "BLEU", "rouge_lsum": "ROUGE-Lsum"}


class Table(NamedTuple):
    """A table of text on one topic of the results."""

    topic: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def tables(results: Results) -> list[Table]:
    """The tables that have any rows, in the order of their topics."""
    found = [table for panel in results.panels for table in _panel_tables(panel, results)]
    found += [table for panel in results.panels for table in _effect_tables(panel, results)]
    found += [*_judge_tables(results), *_overlap_tables(results), *_cash_tables(results)]
    return sorted((table for table in found if table.rows), key=lambda table: list(METHODS).index(table.topic))


def panel_name(name: str, results: Results) -> str:
    """A panel's name, which says so if its reviewers are made up."""
    return "made-up reviewers" if name == PEOPLE and results.made_up else name


def percent(estimate: Estimate | None) -> str:
    """A share with its interval as percentages, or a dash for none."""
    return estimate.text("{:.0%}".format) if estimate else "-"


def gain(amount: float) -> str:
    """An effect on cash to the dollar, with its sign."""
    return "+" * (round(amount) > 0) + dollars(round(amount))


def _panel_tables(panel: Panel, results: Results) -> Iterator[Table]:
    by = f"rated by {panel_name(panel.name, results)}"
    rows: list[Sequence[object]] = [
        (
            one.author,
            *map(percent, (one.solve_rate_per_rating, one.solve_rate_pooled, one.first_place)),
            one.cases,
            one.ratings,
        )
        for one in panel.authors
    ]
    yield Table(
        SOLVE_RATE, f"Solve Rate, {by}", ("Author", "Per rating", "Pooled", "First place", "Cases", "Ratings"), rows
    )
    if domains := sorted({domain for one in panel.authors for domain in one.solve_rate_by_domain}):
        rows = [
            (one.author, *(percent(one.solve_rate_by_domain.get(name)) for name in domains)) for one in panel.authors
        ]
        title = f"Solve Rate by domain, {'pooled' if results.pooled else 'per rating'}, {by}"
        yield Table(SOLVE_RATE, title, ("Author", *domains), rows)
    rows = [
        (kind, *((percent if kind == "checklist" else _figure)(one.means[kind]) for one in panel.authors))
        for kind in panel.authors[0].means
    ]
    yield Table(SCORES, f"Mean scores, {by}", ("Measure", *(one.author for one in panel.authors)), rows)
    rows = [
        (
            test.measure,
            test.ahead,
            test.behind,
            test.cases,
            (_figure if test.measure == "rubric" else percent)(test.difference),
            f"{test.corrected_p_value:.3f}" if test.corrected_p_value >= 0.001 else "<0.001",
            "yes" if test.told_apart else "too few cases" if test.too_few_cases else "no",
        )
        for test in panel.paired_tests
    ]
    header = ("Measure", "Ahead", "Behind", "Cases", "Lead", "Holm p", "Told apart")
    yield Table(TESTS, f"Paired tests, {by}", header, rows)
    rows = [
        (one.measure, one.level, one.answers, _number(one.alpha), f"{one.identical:.0%}") for one in panel.agreement
    ]
    title = f"Agreement between {panel.reviewers} {'made-up ' * results.made_up}reviewers"
    yield Table(AGREEMENT, title, ("Measure", "Level", "Answers", "Alpha", "Identical"), rows)


def _effect_tables(panel: Panel, results: Results) -> Iterator[Table]:
    by, measures = f"and the ratings by {panel_name(panel.name, results)}", ("Rubric", "Checklist", "Solved", "Rank")
    rows: list[Sequence[object]] = [
        (
            one.author,
            gain(one.effect.value),
            *_rating_cells(one.ratings.get(panel.name)),
            one.answers,
            _reach(one.effect),
        )
        for one in results.effects_by_author
    ]
    header = ("Author", "Mean effect", *measures, "Answers", "95% interval")
    yield Table(EFFECTS, f"Each author's effect, {by}", header, rows)
    rows = [
        (
            f"{one.case}: {one.author}",
            gain(one.effect.mean),
            *_rating_cells(one.ratings.get(panel.name)),
            _reach(one.effect),
        )
        for one in results.effects_by_answer
    ]
    yield Table(EFFECTS, f"Each answer's effect, {by}", ("Case and author", "Effect", *measures, "95% interval"), rows)


def _rating_cells(rating: MeanRating | None) -> tuple[str, ...]:
    if rating is None:
        return ("-",) * 4
    return f"{rating.rubric:.2f}", f"{rating.checklist:.0%}", f"{rating.solved:.0%}", _number(rating.rank)


def _reach(effect: Estimate | Effect) -> str:
    return "-" if effect.low is None or effect.high is None else f"{gain(effect.low)} to {gain(effect.high)}"


def _judge_tables(results: Results) -> Iterator[Table]:
    for judge in results.judges:
        rows = [
            (
                fit.measure,
                fit.answers,
                _figure(fit.pearson),
                _figure(fit.spearman),
                _number(fit.slope),
                _number(fit.spread),
                _number(fit.offset, "{:+.2f}".format),
            )
            for fit in results.judges_against_people
            if fit.judge == judge.name
        ]
        header = ("Measure", "Answers", "Pearson", "Spearman", "Slope", "Spread", "Offset")
        yield Table(JUDGE, f"{judge.name} against {panel_name(PEOPLE, results)}", header, rows)


def _overlap_tables(results: Results) -> Iterator[Table]:
    rows: list[Sequence[object]] = [
        (author, *(means[metric].text("{:.3f}".format) for metric in _METRIC_NAMES))
        for author, means in results.overlap.items()
    ]
    yield Table(OVERLAP, "Overlap with the reference answers", ("Author", *_METRIC_NAMES.values()), rows)
    for panel in results.panels:
        rows = [
            (_METRIC_NAMES[fit.metric], fit.measure, fit.answers, _figure(fit.pearson), _figure(fit.spearman))
            for fit in results.overlap_against_ratings
            if fit.panel == panel.name
        ]
        title = f"How well overlap follows the ratings by {panel_name(panel.name, results)}"
        yield Table(OVERLAP, title, ("Metric", "Measure", "Answers", "Pearson", "Spearman"), rows)


def _cash_tables(results: Results) -> Iterator[Table]:
    header = ("Measure", "Pairs", "Ordered rightly", "Clear pairs", "Of those, rightly", "Spearman")
    for source in dict.fromkeys(fit.source for fit in results.ratings_against_cash):
        rows = [
            (
                _METRIC_NAMES.get(fit.measure, fit.measure),
                fit.pairs,
                percent(fit.ordered_rightly),
                fit.clear_pairs,
                percent(fit.clear_ordered_rightly),
                _figure(fit.spearman),
            )
            for fit in results.ratings_against_cash
            if fit.source == source
        ]
        yield Table(CASH, f"Predicting the effect on cash: {panel_name(source, results)}", header, rows)


def _figure(estimate: Estimate | None) -> str:
    return estimate.text() if estimate else "-"


def _number(value: float | None, style: Callable[[float], str] = "{:.2f}".format) -> str:
    return "-" if value is None else style(value)
