"""Dates as platforms, programs and spreadsheets write them. A date without a zone is taken as UTC."""

import re
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
_ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt"), 0),
    **{"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,20})?(?:e\+?\d\d?)?")
_DIGITS = re.compile(r"((?:19|20)\d{6})(\d{6}|\d{4}|\d\d)?(?:(?<=\d{14})\d{3})?")
_DAY_AND_CLOCK = re.compile(r"(\d{8})[ _-](\d{4}|\d{6})")
_GROUPED = re.compile(r"\d{1,3}([,. '\xa0\u202f])\d{3}(?:\1\d{3})+")
_TIME = re.compile(
    r"(?<![\d+])(?P<hour>\d\d?)"
    r"(?:(?::|(?<=\d\s\d\d)\.|(?<=\d\s\d)\.)(?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d{1,9})?))?"
    r"|(?=\s*[ap]\.?m\b))"
    rf"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?:(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?\b)?(?:\s*\(.*\))?"
)
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_NOISE = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|t|at|of|on|uhr|utc|gmt|z")
_LONGEST_DATE = 80


class EitherWay(NamedTuple):
    """A date such as 03/04/2026, read both ways. A reading that is no date is None."""

    day_first: datetime | None
    month_first: datetime | None


def platform_time(value: object) -> datetime | None:
    """A time in a machine's format, or None."""
    try:
        moment = read_date(value)
    except ValueError:
        return None
    return moment if isinstance(moment, datetime) else None


def is_date(value: object) -> bool:
    """Whether it is a date, even an ambiguous one."""
    try:
        read_date(value)
    except ValueError:
        return False
    return True


def read_date(value: object) -> datetime | EitherWay:
    """Raises ValueError for what is no date.

    >>> read_date("Fri Jul 12 23:40:37 +0000 2019").isoformat()
    '2019-07-12T23:40:37+00:00'
    """
    try:
        if isinstance(value, str):
            return _from_text(value.strip())
        if isinstance(value, datetime):
            return _in_utc(value)
        if isinstance(value, date):
            return datetime(value.year, value.month, value.day, tzinfo=UTC)
        if isinstance(value, int | float):
            return _from_number(value)
    except OverflowError:
        pass
    raise ValueError("not a date")


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_number(number: float) -> datetime:
    """A spreadsheet's days, digits from the year down, or a count since 1970 that ends after 1982."""
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    # Seconds since 1970 look like a year, month, day and hour only from 2030 on.
    if not time.time() > number > 1e9 and (digits := _DIGITS.fullmatch(str(int(number)))):
        with suppress(ValueError):
            return _in_utc(datetime.fromisoformat(f"{digits[1]}T{digits[2] or '00'}"))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 4e8 * per_second <= number < 5e9 * per_second:
            return _EPOCH + _MICROSECOND * (round(number * 10**6) // per_second)
    raise ValueError("not a date")


def _from_text(text: str) -> datetime | EitherWay:
    if text.isdecimal():
        return _from_number(int(text))
    if text[4:5] == "-" or text[8:9] == "T":
        try:
            return _in_utc(datetime.fromisoformat(text))
        except ValueError:
            pass
    if len(text) > _LONGEST_DATE:
        raise ValueError("not a date")
    text = text.lower().lstrip("'")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if parts := _DAY_AND_CLOCK.fullmatch(text):
        text = parts[1] + parts[2]
    if _NUMBER.fullmatch(text):
        return _from_number(int(text) if text.isdigit() else float(text.replace(",", ".")))
    since_midnight = timedelta()
    if clock := _TIME.search(text):
        since_midnight = _since_midnight(clock)
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    return _from_day(text, since_midnight)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    second = float((clock["second"] or "0").replace(",", "."))
    if hour > 24 or minute > 59 or second >= 61:
        raise ValueError("not a time")
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = 60 * _ZONE_HOURS.get(clock["zone"], 0)
    if clock["sign"]:
        offset = int(f"{clock['sign']}1") * (60 * int(clock["hours"]) + int(clock["minutes"] or 0))
    return timedelta(hours=hour, minutes=minute - offset, seconds=second)


def _from_day(text: str, since_midnight: timedelta) -> datetime | EitherWay:
    def at(year: str, month: str | int, day: str) -> datetime | None:
        century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
        try:
            midnight = datetime(century + int(year), int(month), int(day), tzinfo=UTC)
        except ValueError:
            return None
        return midnight + since_midnight if len(year) in (2, 4) else None

    tokens = _TOKEN.findall(text)
    words = [token for token in tokens if not token.isdigit() and not _NOISE.fullmatch(token)]
    moment: datetime | EitherWay | None = None
    match words, [token for token in tokens if token.isdigit()]:
        case [name], [first, last] if name in _MONTH_NUMBERS:
            year, day = (first, last) if len(first) == 4 else (last, first)
            moment = at(year, _MONTH_NUMBERS[name], day)
        case [], [year, month, day] if len(year) == 4:
            moment = at(year, month, day)
        case [], [first, second, year]:
            both = EitherWay(at(year, second, first), at(year, first, second))
            moment = both.day_first if both.day_first == both.month_first else both
    if moment is None:
        raise ValueError("not a date")
    return moment
