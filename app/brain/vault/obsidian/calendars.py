"""How Obsidian words a date in each language that we know. It differs from CLDR in most of them."""

from collections.abc import Callable
from typing import NamedTuple


class Calendar(NamedTuple):
    """One language's names for months and weekdays, and its rule for weeks.

    Each list of names is separated by spaces. Those of weekdays start on Monday.
    """

    months: str
    short_months: str
    weekdays: str
    short_weekdays: str
    shortest_weekdays: str
    ordinal: Callable[[int], str] = str
    first_weekday: int = 0
    in_first_week: int = 4  # Week 1 is the one that holds this day of January.
    months_after_day: str = ""
    short_months_after_day: str = ""


def _english_ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


ENGLISH = Calendar(
    "January February March April May June July August September October November December",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "Mon Tue Wed Thu Fri Sat Sun",
    "Mo Tu We Th Fr Sa Su",
    _english_ordinal,
    first_weekday=6,
    in_first_week=1,
)
CALENDARS = {
    "en": ENGLISH,
    "en-gb": ENGLISH._replace(first_weekday=0, in_first_week=4),
    # English as the Calendar plugin changes it, when set to start the week on Monday.
    "en-monday": ENGLISH._replace(first_weekday=0),
    "de": Calendar(
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "Jan. Feb. März Apr. Mai Juni Juli Aug. Sep. Okt. Nov. Dez.",
        "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
        "Mo. Di. Mi. Do. Fr. Sa. So.",
        "Mo Di Mi Do Fr Sa So",
        "{}.".format,
    ),
    "es": Calendar(
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "ene. feb. mar. abr. may. jun. jul. ago. sep. oct. nov. dic.",
        "lunes martes miércoles jueves viernes sábado domingo",
        "lun. mar. mié. jue. vie. sáb. dom.",
        "lu ma mi ju vi sá do",
        "{}º".format,
    ),
    "fr": Calendar(
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "lun. mar. mer. jeu. ven. sam. dim.",
        "lu ma me je ve sa di",
        lambda day: "1er" if day == 1 else str(day),
    ),
    "ru": Calendar(
        "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        "янв. февр. март апр. май июнь июль авг. сент. окт. нояб. дек.",
        "понедельник вторник среда четверг пятница суббота воскресенье",
        "пн вт ср чт пт сб вс",
        "пн вт ср чт пт сб вс",
        "{}-го".format,
        months_after_day=(
            "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
        ),
        short_months_after_day="янв. февр. мар. апр. мая июня июля авг. сент. окт. нояб. дек.",
    ),
    "tr": Calendar(
        "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık",
        "Oca Şub Mar Nis May Haz Tem Ağu Eyl Eki Kas Ara",
        "Pazartesi Salı Çarşamba Perşembe Cuma Cumartesi Pazar",
        "Pzt Sal Çar Per Cum Cmt Paz",
        "Pt Sa Ça Pe Cu Ct Pz",
        in_first_week=1,
    ),
    "uz-latn": Calendar(
        "Yanvar Fevral Mart Aprel May Iyun Iyul Avgust Sentabr Oktabr Noyabr Dekabr",
        "Yan Fev Mar Apr May Iyun Iyul Avg Sen Okt Noy Dek",
        "Dushanba Seshanba Chorshanba Payshanba Juma Shanba Yakshanba",
        "Dush Sesh Chor Pay Jum Shan Yak",
        "Du Se Cho Pa Ju Sha Ya",
        in_first_week=1,
    ),
}
