"""Takes authors' names out of everything that a reviewer or a judge reads, and lists what may still betray one."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from anyascii import anyascii

from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.names import LETTER, Found, NameFinder, Word, adjoin, is_unspaced, spellings, words
from ceosim.replays.evaluation.cases.signatures import is_signed_with, likely_signatures, starts_sentence

HIDDEN = "[…]"

_SHORTEST_SURE_PART = 3
_SHORTEST_RESPELLED = 4  # or `a-1` would hide the start of "a 1% cut"
_LONGEST_UNSPACED_NAME = 6
_LONGEST_ENDING = 2  # that grammar adds to a name, as in "Marias" or "Ивану"
_BEFORE_NO_NAME = ("the", "a", "an", "our", "its", "their", "we", "i", "it", "they")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")  # as in "ChatGPT"
_EDGE = rf"(?!(?<={LETTER}){LETTER}|(?<=\d)\d)"  # anywhere but inside a word or a number
_JOINED_TO_LAST, _JOINED_TO_NEXT = re.compile(r"(?<=[@_])|(?<=\w\.)"), re.compile(r"[@_]|\.\w")


class _Use(NamedTuple):
    """A part of a name, where a text has it."""

    part: str
    written: str
    is_plain_word: bool  # by the word before it, as in "the mark" or "we will"


class Blind:
    """Hides every author's name in every text, so that a gap does not point to one author.

    A whole name always goes. So does a part of one, such as "Maria" of `Maria Lopez`, unless it is short or the texts
    use it as an ordinary word: then it goes only where it stands as a name, as "Mark" does in "Regards, Mark". A name
    of one letter or of digits alone is a code, and hiding it would wreck the texts.
    """

    def __init__(self, cases: Sequence[Case], answers: Sequence[Answer], also: Iterable[str] = ()) -> None:
        authors = {answer.author for answer in answers}
        names = {name for author in authors for name in (author, *author.split("/")[1:][-1:])}
        names = {name for name in names if len(name) > 1 and not name.isdigit()} | set(filter(str.strip, also))
        names = {unicodedata.normalize("NFC", name) for name in names}
        either = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
        self._as_typed = re.compile(f"{_EDGE}(?:{either or '(?!)'}){_EDGE}", re.IGNORECASE)
        surname_first = {" ".join(reversed(author.split())) for author in authors if " " in author}
        self._names = NameFinder(filter(_may_be_respelled, names | surname_first))
        self._owners: dict[str, set[str]] = {}  # the authors, by each part of their names
        for author in authors:
            for part in _parts(author):
                self._owners.setdefault(part, set()).add(author)
        self._parts = NameFinder(self._owners)
        in_cases = [use for case in cases for text in (case.situation, *case.checklist) for use in self._uses(text)]
        self._written_in_cases = {use.written for use in in_cases}
        self._ordinary = {use.part for use in in_cases} | {
            use.part
            for answer in answers
            for use in self._uses(answer.text)
            if use.written.islower()
            and (answer.author not in self._owners[use.part] or _is_short(use.part) or use.is_plain_word)
        }
        self.hidden: set[str] = set()
        self._doubts: dict[tuple[str, str], set[str]] = {}  # the cases, by author and doubtful words

    def text(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        pieces, position = [], 0
        for start, end in _merged(text, self._spans(text)):
            self.hidden.add(" ".join(text[start:end].split()))
            pieces += [text[position:start], HIDDEN]
            position = end
        return "".join(pieces) + text[position:]

    def answer(self, answer: Answer) -> str:
        """The prose and the tool calls. Never the effect on cash, which the ratings are later held against."""
        prose = self.text(answer.text)
        calls = [
            f"{self.text(call.tool)} {json.dumps(self._data(call.args), ensure_ascii=False, default=str)}"
            for call in answer.tool_calls
        ]
        shown = prose + ("\n\nActions taken:\n" + "\n".join(calls) if calls else "")
        for doubt in (*likely_signatures(prose), *self._traces(shown, answer.author)):
            self._doubts.setdefault((answer.author, doubt), set()).add(answer.case)
        return shown

    def remarks(self) -> list[str]:
        """For the organiser: what was hidden so far, and what was left although it may be a name."""
        remarks = [f"Hidden in the texts: {some_of(sorted(self.hidden))}."] if self.hidden else []
        return remarks + [
            f"{doubt!r} may give away {author}, and is still in the answer to {some_of(sorted(cases))}. "
            "If it does, run again with --hide."
            for (author, doubt), cases in sorted(self._doubts.items())
        ]

    def _data(self, value: object) -> object:
        """Hidden before it is written as JSON, where an escape such as \\n would run into the name after it."""
        if isinstance(value, dict):
            return {self.text(key): self._data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    def _uses(self, text: str) -> Iterator[_Use]:
        """The parts of names in a text, other than in a whole name, an address or a signature."""
        text = unicodedata.normalize("NFC", text)
        its_words = words(text)
        in_names = {at for _, first, last in self._names.find(text, its_words) for at in range(first, last + 1)}
        for part, first, last in self._parts.find(text, its_words):
            start, end = its_words[first].start, its_words[last].end
            in_address = _JOINED_TO_LAST.match(text, start) or _JOINED_TO_NEXT.match(text, end)
            if not (first in in_names or in_address or is_signed_with(text, start, end)):
                before = its_words[first - 1].text.lower() if first else ""
                yield _Use(part, text[start:end], before in _BEFORE_NO_NAME)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        yield from (match.span() for match in self._as_typed.finditer(text))
        its_words = words(text)
        for _, first, last in self._names.find(text, its_words):
            yield its_words[first].start, its_words[last].end
        for found in self._parts.find(text, its_words):
            start, end = self._with_rest_of_name(text, its_words, found)
            if self._stands_as_name(text, its_words, found) or is_signed_with(text, start, end):
                yield start, end

    def _stands_as_name(self, text: str, its_words: Sequence[Word], found: Found) -> bool:
        part, start, end = found.name, its_words[found.first].start, its_words[found.last].end
        written = text[start:end]
        if part not in self._ordinary and not _is_short(part):
            return True
        if len(part) == 1 or part.islower() or written.islower() or written in self._written_in_cases:
            return False
        return part not in self._ordinary or (written.istitle() and not starts_sentence(text, start))

    def _with_rest_of_name(self, text: str, its_words: Sequence[Word], found: Found) -> tuple[int, int]:
        """The place of a part, with any initial or other part of the same name beside it, as in "M. Chen"."""
        others = {spellings(part)[0] for author in self._owners[found.name] for part in _parts(author)}
        others.discard(spellings(found.name)[0])

        def belongs(word: Word, before: Word, after: Word) -> bool:
            spelling = spellings(word.text)[0]
            is_initial = len(word.text) == 1 and word.text.isupper() and any(one[0] == spelling for one in others)
            is_part = spelling in others and not word.text.islower()
            return (
                (is_initial or is_part) and adjoin(text, before, after) and "\n" not in text[before.end : after.start]
            )

        first, last = its_words[found.first], its_words[found.last]
        start, end = first.start, last.end
        if found.first and belongs(before := its_words[found.first - 1], before, first):
            start = before.start
        if found.last + 1 < len(its_words) and belongs(after := its_words[found.last + 1], last, after):
            end = after.end
        return start, end

    def _traces(self, shown: str, author: str) -> Iterator[str]:
        """What is left of an author's name in their own answer: a capitalised or final part, or one inside a word."""
        its_words = words(shown)
        for part, first, last in self._parts.find(shown, its_words):
            written = shown[its_words[first].start : its_words[last].end]
            is_last = last == len(its_words) - 1 and its_words[first - 1].text.lower() not in _BEFORE_NO_NAME
            if author in self._owners[part] and (is_last or (len(part) > 1 and not written.islower())):
                yield written
        parts = {spellings(part)[0] for part in _parts(author)}
        stems = [part for part in parts if len(part) >= _SHORTEST_RESPELLED]
        for word in {word.text for word in its_words if not word.text.islower()}:
            spelling = spellings(word)[0]
            has_ending = any(stem in spelling and 0 < len(spelling) - len(stem) <= _LONGEST_ENDING for stem in stems)
            humps = _HUMP.split(word)
            if has_ending or (len(humps) > 1 and any(spellings(hump)[0] in parts for hump in humps)):
                yield word


def _parts(author: str) -> set[str]:
    """The words of a name. One without spaces, such as 山田太郎, may be parted anywhere, or be romanised."""
    parts = set()
    for piece in re.split(r"[\s·・]+", unicodedata.normalize("NFC", author)):
        if not is_unspaced(piece):
            parts |= {word.text for word in words(piece) if len(word.text) > 1 and not word.text.isdigit()}
            parts |= set(re.findall(rf"{LETTER}+['’]{LETTER}+", piece))
            continue
        cuts = range(1, len(piece)) if len(piece) <= _LONGEST_UNSPACED_NAME else ()
        parts |= {piece, *(piece[:cut] for cut in cuts), *(piece[cut:] for cut in cuts)}
        parts |= {latin for latin in map(anyascii, parts) if len(latin) > 1 and latin.istitle()}
    return parts


def _is_short(part: str) -> bool:
    """Too short to be taken for a name wherever it stands."""
    return len(part) < _SHORTEST_SURE_PART


def _may_be_respelled(name: str) -> bool:
    letters = "".join(word.text for word in words(name))
    return len(letters) >= _SHORTEST_RESPELLED or (letters == name and name.isalpha())


def _merged(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Neighbours become one gap, since the number of gaps would tell how many words a name has."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and text[merged[-1][1] : start] in ("", " ", "-", "_", "'", "’"):
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
