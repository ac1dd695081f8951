"""Finds the single days that a message names, in English, Russian, Turkish or Uzbek."""

import re
from contextlib import suppress
from datetime import date, timedelta

from brain.memory.search.periods import period_in

MESSAGE_MAX_CHARS, MAX_DATES = 4000, 4
_WEEKDAYS = (
    r"monday|понедельник\w?|pazartesi\w*|dushanba\w*|душанба\w*",
    r"tuesday|вторник\w?|sal[ıi](?:y[ae]|dan)?|seshanba\w*|сешанба\w*",
    r"wednesday|сред[аыеу]|[çc]ar[şs]amba\w*|chorshanba\w*|чоршанба\w*",
    r"thursday|четверг\w?|per[şs]embe\w*|payshanba\w*|пайшанба\w*",
    r"friday|пятниц[аыеу]|cuma(?:ya|dan)?|juma(?:da|ga|dan)?|жума(?:да|га)?",
    r"saturday|суббот[аыеу]|cumartesi\w*|shanba\w*|шанба\w*",
    r"sunday|воскресень[ея]|pazar|yakshanba\w*|якшанба\w*",
)
# By their distance from today. The longer phrases come first, since they hold the shorter.
_NEAR_DAYS = {
    -2: r"day before yesterday|позавчера\w*|evvelsi g[üu]n|[öo]nceki g[üu]n"
    r"|o'?tgan kuni|avvalgi kuni",
    2: r"day after tomorrow|послезавтра\w*|[öo]b[üu]r g[üu]n|indin(?:ga)?",
    -1: r"yesterday|last night|вчера\w*|dün(?:kü)?|dun|kecha(?:gi)?|кеча(?:ги)?",
    1: r"tomorrow|завтра(?:шн\w+)?|yar[ıi]n(?:ki)?|ertag[ai]|эртага",
    0: r"today|tonight|this morning|сегодня\w*|bug[üu]n(?:k[üu]|gi)?|бугун",
}
_AHEAD = re.compile(r"\b(next|every|will|remind|следующ|кажд|напомни|haftaya|gelecek|kelasi)")
_DOTTED = re.compile(r"\b(\d\d?)\.(\d\d?)\.(\d{4})\b")


def days_in(message: str, today: date) -> list[date]:
    """Return the days that it may mean. A weekday, or a date with no year, is the last and next."""
    text = re.sub("[ʻ’‘]", "'", message[:MESSAGE_MAX_CHARS].replace("İ", "i").lower())
    text = _DOTTED.sub(lambda found: f"{found[3]}-{found[2]:0>2}-{found[1]:0>2}", text)
    offsets = []
    for offset, names in _NEAR_DAYS.items():
        text, count = re.subn(rf"\b(?:{names})\b", "", text)
        offsets += [offset] * count
    for weekday, names in enumerate(_WEEKDAYS):
        if re.search(rf"\b(?:{names})\b", text):
            ahead = (weekday - today.weekday()) % 7
            offsets += [ahead or 7] if _AHEAD.search(text) else [ahead - 7, ahead]
    days = []
    for _ in range(MAX_DATES):
        if not (period := period_in(text, today)):
            break
        if (day := period.first) == period.last:
            days.append(day)
            if day.year < today.year and not period.relative and str(day.year) not in text:
                with suppress(ValueError):  # 29 February
                    days.append(day.replace(year=today.year))
        text = period.rest
    return list(dict.fromkeys(days + [today + timedelta(offset) for offset in offsets]))
