"""Finds names in a text, whatever their letter case, accents, alphabet and separators."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from anyascii import anyascii

# Thai, Lao, Burmese, Khmer and the East Asian scripts put no space around a name, so each character is a word here.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
# Accents and vowel signs, and the soft hyphen and joiners that cannot be seen. Python's \w leaves them all out.
_MARKS = "".join(chr(code) for code in range(0x300, 0xE00) if unicodedata.category(chr(code))[0] == "M")
_MARKS += "\u00ad\u200b-\u200d\u2060"
LETTER = rf"[^\W\d_{_UNSPACED}]"
_WORD = re.compile(rf"{LETTER}(?:{LETTER}|[{_MARKS}])*|\d+|(?=\w)[{_UNSPACED}]|[\u0e31-\u0ece]")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]+")
_SEPARATOR = re.compile(r"[\s._/'’·・‐‑–-]{0,2}")
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


class Word(NamedTuple):
    """A run of letters or of digits, with its place in a text."""

    text: str
    start: int
    end: int


class Found(NamedTuple):
    """A name, and the indexes of the first and last words that spell it."""

    name: str
    first: int
    last: int


class NameFinder:
    """Finds `José García` as "JOSE GARCIA" or "josegarcia", `Müller` as "Mueller", and `Иван` as "Ivan"."""

    def __init__(self, names: Iterable[str]) -> None:
        # By a name's spelling without separators: the name, and the offsets at which a separator may stand.
        self._names: dict[str, list[tuple[str, set[int]]]] = {}
        for name in names:
            for pieces in set(zip(*(spellings(word.text) for word in words(name)), strict=True)):
                self._names.setdefault("".join(pieces), []).append((name, set(accumulate(map(len, pieces)))))
        self._beginnings = {joined[:length] for joined in self._names for length in range(len(joined) + 1)}

    def find(self, text: str, its_words: Sequence[Word]) -> set[Found]:
        return {
            found
            for first, word in enumerate(its_words)
            for way, spelling in enumerate(spellings(word.text))
            if spelling in self._beginnings
            for found in self._starting_at(text, its_words, first, way)
        }

    def _starting_at(self, text: str, its_words: Sequence[Word], first: int, way: int) -> Iterator[Found]:
        joined, offsets = "", set()
        for last in range(first, len(its_words)):
            joined += spellings(its_words[last].text)[way]
            if joined not in self._beginnings or (last > first and not adjoin(text, *its_words[last - 1 : last + 1])):
                return
            offsets.add(len(joined))
            yield from (Found(name, first, last) for name, allowed in self._names.get(joined, ()) if offsets <= allowed)


def words(text: str) -> list[Word]:
    """The words of a text."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def adjoin(text: str, before: Word, after: Word) -> bool:
    """Whether two words have nothing between them but what may stand inside a name."""
    ends_sentence = len(before.text) > 1 and text.startswith((". ", ".\n"), before.end)
    return not ends_sentence and bool(_SEPARATOR.fullmatch(text, before.end, after.start))


def is_unspaced(text: str) -> bool:
    """Whether all of a text is in a script that puts no space between words."""
    return bool(_IS_UNSPACED.fullmatch(text))


@lru_cache(maxsize=2**16)
def spellings(word: str) -> tuple[str, str]:
    """A word in lower case without accents, and the same with umlauts written out. Alphabets with case become Latin."""
    if is_unspaced(word):
        return (unicodedata.normalize("NFKC", word),) * 2
    word = unicodedata.normalize("NFKC", word).lower()
    if word == word.upper():
        letters = unicodedata.normalize("NFD", word)
        return ("".join(one for one in letters if not unicodedata.combining(one) and one.isprintable()),) * 2
    plain, written_out = (re.sub(r"\W", "", anyascii(one)).lower() for one in (word, word.translate(_WRITTEN_OUT)))
    return plain or word, written_out or word
