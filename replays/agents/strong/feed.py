"""Rivals' launches, which show only in the feed. It talks of each for some days."""

import re
from collections.abc import Iterable
from statistics import fmean

from ceosim.domain.command import Data

_QUOTED_GAIN = re.compile(r"\d+\.\d{4}")
_TALK_DAYS = 4
_SAME_LAUNCH_RATIO = 1.6  # quotes of one launch differ by less
_TREND_DAYS = 90

# Where posts quote no size, a reader has only their words: whether the launch is today's, and how impressed they are.
_OLD_NEWS = re.compile(r"yesterday| ago\b")
_GAIN_BY_TONE = {
    0.015: re.compile(r"It is (a few|some|a small|a touch|slightly|marginally) |have to look|A (small|modest|slight) "),
    0.055: re.compile(r"It is a (solid|real|respectable) |(noticeably|clearly|visibly) better|Not a revolution"),
    0.14: re.compile(r"It is a (big|serious|striking) |raises the bar|Its rivals "),
    0.3: re.compile(r"changes what these tools|Everything else \w+ feels|I have never seen"),
}


def gain_by_tone(post: str) -> float | None:
    """A guess at the size of the launch that a post announces as today's, or None if it announces none."""
    if _OLD_NEWS.search(post):
        return None
    return next((gain for gain, tone in _GAIN_BY_TONE.items() if tone.search(post)), None)


class Launches:
    """The launches that `strong` has read of."""

    def __init__(self, *, are_quoted: bool) -> None:
        self._are_quoted = are_quoted
        self._seen: list[tuple[int, list[float]]] = []  # each one's day, and the sizes told of it

    def read(self, posts: Iterable[Data]) -> list[tuple[int, float]]:
        """The day and size of each launch that these posts are the first to tell of."""
        known = len(self._seen)
        if self._are_quoted:
            self._read_quotes(posts)
        else:
            gains = {post["day"]: gain for post in posts if (gain := gain_by_tone(post["content"]))}
            self._seen += [(day, [gain]) for day, gain in gains.items()]
        return [(day, fmean(sizes)) for day, sizes in self._seen[known:]]

    def pace(self, today: int) -> tuple[float, float]:
        """Launches a day, and quality a day, of late."""
        sizes = [fmean(told) for day, told in self._seen if day > today - _TREND_DAYS]
        return len(sizes) / _TREND_DAYS, sum(sizes) / _TREND_DAYS

    def _read_quotes(self, posts: Iterable[Data]) -> None:
        quotes = {post["day"]: float(found[0]) for post in posts if (found := _QUOTED_GAIN.search(post["content"]))}
        for day, size in quotes.items():
            first_day, sizes = self._seen[-1] if self._seen else (-_TALK_DAYS, [])
            if day - first_day < _TALK_DAYS and max(*sizes, size) <= _SAME_LAUNCH_RATIO * min(*sizes, size):
                sizes.append(size)
            else:
                self._seen.append((day, [size]))
