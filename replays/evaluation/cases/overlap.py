"""BLEU and ROUGE-Lsum of answers against their cases' reference answers."""

import re
from collections.abc import Iterable, Mapping

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.panel import ByAnswer

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORD = re.compile(r"[^\W_]+")


class MissingExtra(Refused):
    """The libraries that measure overlap are not installed."""


class _Words:
    """The default of rouge-score drops every letter outside a to z. This splits the same way and keeps them."""

    def tokenize(self, text: str) -> list[str]:
        return _WORD.findall(text.lower())


def overlap(answers: Iterable[Answer], references: Mapping[str, str]) -> dict[str, ByAnswer]:
    """Both from 0 to 1, for the answers whose case has a reference."""
    try:
        from rouge_score.rouge_scorer import RougeScorer
        from sacrebleu.metrics.bleu import BLEU
    except ImportError:
        raise MissingExtra(
            "BLEU and ROUGE need the extra `review`. In ceosim's folder, run `make install` for its own .venv, or "
            "`pip install '.[review]'` for another."
        ) from None
    bleu, rouge = BLEU(effective_order=True), RougeScorer(["rougeLsum"], tokenizer=_Words())
    scores: dict[str, ByAnswer] = {"bleu": {}, "rouge_lsum": {}}
    for answer in answers:
        if reference := references.get(answer.case):
            key = answer.case, answer.author
            scores["bleu"][key] = min(1.0, bleu.sentence_score(answer.text, [reference]).score / 100)
            # ROUGE-Lsum takes each line for a sentence.
            lines = (_SENTENCE_END.sub("\n", text) for text in (reference, answer.text))
            scores["rouge_lsum"][key] = float(rouge.score(*lines)["rougeLsum"].fmeasure)
    return scores
