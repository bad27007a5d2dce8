"""A slot's words with their numbers as figures: `Twenty-one point five °C` is `21.5 ° c`."""

import re
import unicodedata
from decimal import Decimal

from text_to_num import alpha2digit

from .spelling import is_filler

LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")  # whose number words text2num reads
_DECIMAL_POINT_LANGUAGES = ("en", "he", "hi", "ja", "ko", "th", "zh")
_TOKEN = re.compile(
    r"\d{4}-\d\d-\d\d\b"
    r"|(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*(?:(?:st|nd|rd|th)\b)?"
    r"|[^\W\d_]+(?:'[^\W\d_]+)*"
    r"|(?<![^\W\d])-(?= ?[$€£]?\.?\d)|[%°$€£¥₹+]"
)
_SIGNS = str.maketrans({"−": "-", "’": "'", "º": "°", "²": " squared", "³": " cubed"})
_DIGIT = "zero|one|two|three|four|five|six|seven|eight|nine|\\d"
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9, "dozen": 12}
_FRACTIONS = {"half": ".5", "quarter": ".25", "quarters": ".75"}
# What text2num does not know of spoken English, before and after it runs.
_BEFORE = (
    (re.compile(r"^oh (?!oh\b|" + _DIGIT + ")"), ""),
    (re.compile(r"\boh?\b(?!'| clock)"), "zero"),
    (re.compile(rf"\bdouble ({_DIGIT})\b"), r"\1 \1"),
    (re.compile(rf"\btriple ({_DIGIT})\b"), r"\1 \1 \1"),
    (re.compile(r"\bhalf a (?=million|billion|dozen)"), "0.5 "),
    (re.compile(r"\ba (?=hundred|thousand|million|billion|dozen)"), "one "),
    (re.compile(r"\ba couple(?: of)?\b"), "two"),
    (re.compile(r"\btwelveth\b"), "twelfth"),
)
_AND_A_FRACTION = re.compile(r"(?<![\d.,])(\d+) and (?:(?:a|1) (half|quarter)|3 (quarters))\b")
_POINT = re.compile(r"(?<![\d.])(?:(\d+) |^|(?<=minus ))(?:point|dot) (\d+(?: \d+)*)\b")
_SCALE_AFTER_FIGURE = re.compile(rf"(\d|half|point(?: (?:{_DIGIT})){{1,9}}) (?=hundred|thousand|million|billion)")
_SCALED = re.compile(r"(?<![\d.,:/])(\d{1,15}(?:\.\d{1,15})?) x?(" + "|".join(_SCALES) + r")\b")


def tokens(text: str, language: str) -> list[str]:
    spelled = unicodedata.normalize("NFKC", text.translate(_SIGNS)).lower().replace("⁄", "/")
    if any(unicodedata.name(mark, "").startswith("VULGAR") for mark in text if not mark.isascii()):
        spelled = re.sub(r"(?<=\d)(?=\d/\d)", " ", spelled)  # 1½ has become 11/2
    return [token for token in _TOKEN.findall(spelled) if not is_filler(token, language)]


def figures(text: str, language: str) -> str:
    said = " ".join(_plain_figure(token, language) for token in tokens(text, language))
    if language != "en":
        return " ".join(_plain_figure(token, language) for token in in_figures(said, language).split())
    for pattern, replacement in _BEFORE:
        said = pattern.sub(replacement, said)
    # text2num would read `2 thousand` as two numbers, so a scale after a figure or a fraction is hidden from it.
    said = _SCALE_AFTER_FIGURE.sub(r"\1 x", said)
    said = in_figures(said, language)
    said = _AND_A_FRACTION.sub(lambda found: found[1] + _FRACTIONS[found[2] or found[3]], said)
    said = _POINT.sub(lambda found: f"{found[1] or 0}.{found[2].replace(' ', '')}", said)
    return _SCALED.sub(lambda found: f"{(Decimal(found[1]) * _SCALES[found[2]]).normalize():f}", said)


def in_figures(said: str, language: str) -> str:
    return str(alpha2digit(said, language, 0)) if language in LANGUAGES else said


def _plain_figure(token: str, language: str) -> str:
    """`1,234.5` in English and `1.234,5` in German are `1234.5`."""
    if token.isalpha():
        return token
    group, point = ",." if language in _DECIMAL_POINT_LANGUAGES else ".,"
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{point}]\d+)?", token):
        token = token.replace(group, "")
    if re.fullmatch(rf"\d*[{point}]\d+", token):
        token = ("0" if token[0] == point else "") + token.replace(point, ".")
    return token.removesuffix(".")
