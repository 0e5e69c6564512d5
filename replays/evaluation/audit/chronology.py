"""The order in which submissions were made. Only the order matters, so a date is refused only if that is in doubt."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

from ceosim.replays.output.sheets import Sheet

_LOCAL_DATE = re.compile(
    r"(\d{1,4})[./-](\d\d?)[./-](\d{1,4})(?:,?\s+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?)?", re.IGNORECASE
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DATES_WITH_MONTH_NAMES = [
    re.compile(rf"{day_and_month}[\s,-]+(?P<year>\d{{4}}|\d\d)(?![\d:])", re.IGNORECASE)
    for day_and_month in (rf"(?P<day>\d\d?)\.?[\s-]{_MONTH}", rf"{_MONTH}\s(?P<day>\d\d?)")
]


def moments(sheet: Sheet, column: str) -> list[float | None]:
    """Numbers that rise with time, from ISO dates, local dates, or a plain count such as Unix time."""
    texts = list(map(_in_digits, sheet.texts(column)))
    if all(re.fullmatch(r"[\d\s]*([.,]\d+)?([eE]\+?\d+)?", text) for text in texts):
        return sheet.numbers(column)
    readings = [[_moment(text, day_first) if text else None for text in texts] for day_first in (True, False)]
    unread = [[index for index, text in enumerate(texts) if text and reading[index] is None] for reading in readings]
    if all(unread):
        raise sheet.refusal(min(unread, key=len)[0], column, "is not a date. Write it like 2025-11-30 14:05.")
    if any(unread):
        return readings[unread.index([])]
    by_day, by_month = (sorted(range(len(texts)), key=_lookup(reading)) for reading in readings)
    for one, other in zip(by_day, by_month, strict=True):
        if one != other:
            doubtful = one if readings[0][one] != readings[1][one] else other
            raise sheet.refusal(doubtful, column, "may start with the day or the month. Write dates like 2025-11-30.")
    return readings[0]


def _in_digits(text: str) -> str:
    """`3-Nov-25 9:15` and `November 3, 2025 9:15` become `2025-11-3 9:15`."""
    for pattern in _DATES_WITH_MONTH_NAMES:
        if date := pattern.match(text):
            year = date["year"] if len(date["year"]) == 4 else f"20{date['year']}"
            return f"{year}-{_MONTHS.index(date['month'].lower()) + 1}-{date['day']}{text[date.end() :]}"
    return text


def _lookup(reading: list[float | None]) -> Callable[[int], float]:
    return lambda index: reading[index] or 0.0


def _moment(text: str, day_first: bool) -> float | None:
    try:
        if local := _LOCAL_DATE.fullmatch(text):
            first, second, third, hour, minute, seconds = (int(part or 0) for part in local.groups()[:6])
            if len(local[1]) == 4:
                year, month, day = first, second, third
            else:
                year = third + 2000 if third < 100 else third
                day, month = (first, second) if day_first else (second, first)
            if local[7]:
                hour = hour % 12 + (12 if local[7].lower() == "pm" else 0)
            moment = datetime(year, month, day, hour, minute, seconds)
        else:
            moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        return None
