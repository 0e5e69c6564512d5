"""The places in a text where its writer would put a name."""

import re
from collections.abc import Iterator

from ceosim.replays.evaluation.cases.names import is_unspaced, words

_CLOSINGS = "regards|thanks|thank you|cheers|sincerely|faithfully|truly|yours|wishes|best|signed"
_CLOSING = re.compile(rf"\b(?:{_CLOSINGS})\b", re.IGNORECASE)
_BEFORE_A_NAME = re.compile(
    rf"(?:\b(?:{_CLOSINGS}|my name is|written by)\b|^\W*(?:from|by|author)\b)[\s,:*_~—–-]*\Z", re.IGNORECASE | re.M
)
_BREAK = r"\n,;:.!?()|~—–、。，！？：（）،।"
_STARTS_CLAUSE = re.compile(rf"(?:\A|[{_BREAK}]|\s-)[\s*_/-]*\Z")
_ENDS_CLAUSE = re.compile(rf"[ \t*_]*(?:\Z|[{_BREAK}]|\s-)")
_STARTS_SENTENCE = re.compile(r"(?:\A|[\n.!?:])\W*\Z")
_SIGNED_LINE = re.compile(
    r"^[ *_#]{0,4}(?:from|author|signed)[*_]*:(.*)$|\bmy name is ([^\n,.]+)", re.IGNORECASE | re.M
)
_UNDER_A_CLOSING = re.compile(rf"\b(?:{_CLOSINGS}),[ *_]*\n\s*+(.+)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+\]-])[\w.+-]*+@[^\W\d][\w-]*+(?:\.[\w-]++)*+")  # of e-mail, or a handle
_LAST_CLAUSE = re.compile(r"(?:[,!?~—–。，！？،।]|\s-|(?<=\w\w)\.\s)(?=([^,!?~—–。，！？،।]+)$)")
_LIST_ITEM = re.compile(r"[-*•] ")
_REACH = 40  # characters, before a word or from a text's end
_LAST_LINES = 3
_MOST_WORDS, _MOST_UNSPACED_CHARACTERS = 3, 6


def starts_sentence(text: str, start: int) -> bool:
    """Whether any word at this place would have a capital."""
    return bool(_STARTS_SENTENCE.search(text, max(start - _REACH, 0), start))


def is_signed_with(text: str, start: int, end: int) -> bool:
    """Whether the words at this place follow a closing such as "Regards", or stand alone near the text's end."""
    if not _ENDS_CLAUSE.match(text, end):
        return False
    reach = max(start - _REACH, 0)
    if _BEFORE_A_NAME.search(text, reach, start):
        return True
    is_last = len(text) - end <= _REACH and not (text[start:end].islower() and words(text[end:]))
    return is_last and not text.startswith(":", end) and bool(_STARTS_CLAUSE.search(text, reach, start))


def likely_signatures(text: str) -> Iterator[str]:
    """What looks like a signature, whoever's it is: a nickname, initials, an address, or a name in another script."""
    yield from _ADDRESS.findall(text)
    # A title and a company may follow, so that the name is not among the last lines.
    yield from (name.strip(" *_") for name in _UNDER_A_CLOSING.findall(text) if _could_be_name(name.strip(), False))
    for match in _SIGNED_LINE.finditer(text):
        if words(name := match[1] or match[2] or ""):
            yield name.strip()[:_REACH]
    lines = [line.strip() for line in text.splitlines() if line.strip()][-_LAST_LINES:]
    if len(lines) > 1 and all(_LIST_ITEM.match(line) for line in lines[-2:]):
        return
    for index, line in enumerate(lines):
        ending = line[-2 * _REACH :]
        after_closing = _CLOSING.split(ending)[1:][-1:]
        last_clause = _LAST_CLAUSE.findall(ending)[-1:] if index == len(lines) - 1 else []
        is_announced = index > 0 and lines[index - 1].endswith(",")
        if after_closing:
            name, is_announced = after_closing[0], after_closing[0].startswith(",")
        else:
            name = last_clause[0] if last_clause else line
            is_announced |= bool(re.search(rf"(?:^|[.!?]\s+)[~—–-]+\s*{re.escape(name.strip(' ~—–-'))}$", ending))
        if _could_be_name(name.strip(), is_announced and index == len(lines) - 1):
            yield name.strip(" ,*_~—–-")


def _could_be_name(text: str, is_announced: bool) -> bool:
    """A few words with capitals that are no sentence. After a closing or a dash, any few words."""
    found = [word.text for word in words(text)]
    most = _MOST_UNSPACED_CHARACTERS if is_unspaced("".join(found)) else _MOST_WORDS
    if not 0 < len(found) <= most or any(word.isdigit() for word in found):
        return False
    are_initials = all(len(word) == 1 and word.isupper() for word in found)
    is_sentence = text.endswith((".", "!", "?", ":", ",", "。", "।")) and not are_initials
    return is_announced or not (is_sentence or any(word.islower() for word in found))
