"""Takes authors' names out of everything that a reviewer or a judge reads."""

import json
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence

from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.case import Case

HIDDEN = "[…]"

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_SHORTEST_PART = 3
_SHORTEST_RESPELLED = 4  # or `a-1` would hide the start of "a 1% cut"
# Anywhere but inside a word or a number. East Asian scripts put no space around a name, so their letters are left out.
_LETTER = r"[^\W\d_\u2e80-\ud7af]"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)\d)"


class Blind:
    """Hides every author's name in every text, so that a gap does not point to one author.

    A name is found in any letter case and with any separators, so `gpt-5` covers "GPT 5". A word of a name, such as
    "Maria" of `Maria Lopez`, is hidden as well, unless the cases use it or another author has it in lower case: then
    it is an ordinary word. A name of one letter or of digits alone is a code, and hiding it would wreck the texts.
    """

    def __init__(self, cases: Sequence[Case], answers: Sequence[Answer], also: Iterable[str] = ()) -> None:
        authors = {answer.author for answer in answers}
        names = {part for author in authors for part in (author, *author.split("/")[1:][-1:])}
        parts = {word.casefold() for author in authors for word in _PIECE.findall(author) if word.isalpha()}
        ordinary = {word.casefold() for case in cases for word in _PIECE.findall(" ".join(_texts(case)))}
        for answer in answers:
            words = {word.strip(string.punctuation) for word in answer.text.split()}
            ordinary |= {word for word in words & parts if word not in answer.author.casefold()}
        names |= {part for part in parts - ordinary if len(part) >= _SHORTEST_PART}
        names = {name for name in names if len(name) > 1 and not name.isdigit()} | set(filter(str.strip, also))
        either = "|".join(_pattern(name) for name in sorted(names, key=lambda name: (-len(name), name)))
        self._names = re.compile(f"{_EDGE}(?:{either or '(?!)'}){_EDGE}", re.IGNORECASE)
        self.hidden: set[str] = set()

    def text(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        self.hidden.update(self._names.findall(text))
        return self._names.sub(HIDDEN, text)

    def answer(self, answer: Answer) -> str:
        """The prose and the tool calls. Never the effect on cash, which the ratings are later held against."""
        calls = [
            f"{self.text(call.tool)} {json.dumps(self._data(call.args), ensure_ascii=False, default=str)}"
            for call in answer.tool_calls
        ]
        return self.text(answer.text) + ("\n\nActions taken:\n" + "\n".join(calls) if calls else "")

    def _data(self, value: object) -> object:
        """Hidden before it is written as JSON, where an escape such as \\n would run into the name after it."""
        if isinstance(value, dict):
            return {self.text(key): self._data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _texts(case: Case) -> tuple[str, ...]:
    return (case.situation, *case.checklist)


def _pattern(name: str) -> str:
    pieces = _PIECE.findall(name)
    if len("".join(pieces)) < _SHORTEST_RESPELLED:
        return re.escape(name)
    return re.escape(name) + "|" + r"[\s._/-]{0,2}".join(pieces)
