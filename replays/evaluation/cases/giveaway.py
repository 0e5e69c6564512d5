"""Whether a situation states one of its own criteria. The check is on words, so it cannot see a true paraphrase."""

import re
from collections.abc import Iterator

_SHARE_OF_WORDS = 0.8
_SHARE_OF_WORDS_IN_ADVICE = 0.6
_FEWEST_WORDS_IN_A_CLAUSE = 3

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n\s*\n|\n(?=\s*[-*•])")
_REASON = re.compile(r"[,;:(]\s|\s\(|\s(?:because|since|as|so that|given|rather than|instead of|in order to)\s", re.I)
_ADVICE = re.compile(
    r"\b(?:should|ought|hint|recommend\w*|advis\w+|(?:best|right|good|strong) (?:answer|move|choice))\b", re.I
)
_NEGATION = re.compile(r"n['’]t\b|\b(?:never|no|cannot|avoid(?:s|ed|ing)?)\b", re.I)
_FILLER = re.compile(
    r"an?|the|and|or|of|to|in|on|at|by|for|with|from|as|that|this|these|those|its?|their|your?|our|we|they|s|"
    r"is|are|was|were|be|been|has|have|had|do|does|did|will|would|should|must|can|could|"
    # How a checklist speaks of an answer, which a situation would not repeat.
    r"answer|response|(?:mention|recommend|suggest|note|state|say|explain|propose|advise|recogni[sz]e)s?|identif(?:y|ies)"
)


def giveaway(situation: str, criterion: str) -> str | None:
    """The sentence of the situation that states the criterion, if there is one.

    A situation must name the things that its criteria are about, so shared nouns are not enough. The sentence also has
    to hold the criterion's first word, which is as a rule the action that it asks for.
    """
    wordings = list(_wordings(criterion))
    for sentence in _SENTENCE_END.split(situation):
        present = set(_stems(sentence))
        share = _SHARE_OF_WORDS_IN_ADVICE if _ADVICE.search(sentence) else _SHARE_OF_WORDS
        if any(first in present and len(wanted & present) / len(wanted) >= share for first, wanted in wordings):
            return " ".join(sentence.split())
    copied = " ".join(_WORD.findall(criterion.casefold()))
    return criterion if copied and f" {copied} " in f" {' '.join(_WORD.findall(situation.casefold()))} " else None


def _wordings(criterion: str) -> Iterator[tuple[str, set[str]]]:
    """The first word and all the words, of the whole criterion and of what it says before it gives a reason."""
    if whole := _stems(criterion):
        yield whole[0], set(whole)
    clause = _stems(_REASON.split(criterion)[0])
    if len(clause) >= _FEWEST_WORDS_IN_A_CLAUSE:
        yield clause[0], set(clause)


def _stems(text: str) -> list[str]:
    words = _WORD.findall(_NEGATION.sub(" not", text))
    # A capital A inside a sentence is a name, as in "plan A".
    return [
        _stem(word.casefold())
        for place, word in enumerate(words)
        if (word == "A" and place) or not _FILLER.fullmatch(word.casefold())
    ]


def _stem(word: str) -> str:
    if not word.isalpha():
        return word.replace(",", "")
    for ending in ("s", "ing|ed", "ie|e|i|y", "s+"):
        word = re.sub(rf"(?<=\w\w)(?:{ending})$", "", word)
    return re.sub(r"(\w)\1$", r"\1", word)
