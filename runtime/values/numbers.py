"""Numbers, ordinals, runs of digits, percentages, temperatures and money. Each reader gives None for other text."""

import re

from .figures import figures, tokens
from .kinds import Quantity

_LONGEST_INTEGER = 4000  # digits; Python refuses to convert much more
_HEDGES = re.compile(
    r"^(?:(?:about|around|roughly|approximately|exactly|just|to|by|at|for|the|number|level|auf|um|etwa|ungefähr) )+"
)
_SIGN = r"(?P<minus>(?:-|minus|negative|moins|menos|meno|min) )?(?:(?:\+|plus) )?"
_AMOUNT = r"(?P<amount>\d{1,300}(?:\.\d+)?)"
_NUMBER = re.compile(_SIGN + r"(?P<amount>\d+(?:\.\d+)?)")
_FRACTION = re.compile(r"(?:(\d{1,9}) )?(\d)/([1-9])")
_ORDINAL = re.compile(r"(\d{1,9}) ?(?:st|nd|rd|th|e|er|ère|ème|°|o|a)?")
_PERCENT = re.compile(
    r" ?(?:%|per ?cents?|pct|prozent|procent|pour ?(?:cent|100)|por (?:ci?ento|100)|per (?:cento|100))$"
)
_SHARES = {"half": 50, "a half": 50, "halfway": 50, "a quarter": 25, "3 quarters": 75, "full": 100}
_SHARES |= {"max": 100, "maximum": 100}
_SCALES = {"celsius": "celsius", "centigrade": "celsius", "c": "celsius", "fahrenheit": "fahrenheit", "f": "fahrenheit"}
_SCALES |= {"kelvin": "kelvin"}
_TEMPERATURE = re.compile(
    rf"{_SIGN}{_AMOUNT}(?: (?:°|degrees?|deg|grad|degrés?|grados?|gradi|graden|graus?|grader))?"
    rf"(?: (?P<unit>{'|'.join(_SCALES)}))?(?P<below> below(?: 0)?)?"
)
_CURRENCIES = {
    spoken: names[0]
    for names in (
        ("dollar", "$", "dollars", "buck", "bucks", "usd", "dólares", "dollari"),
        ("euro", "€", "euros", "eur"),
        ("pound", "£", "pounds", "quid", "gbp", "pfund"),
        ("yen", "¥", "jpy"),
        ("rupee", "₹", "rupees", "inr"),
        ("franc", "francs", "franken", "chf"),
        ("peso", "pesos"),
        ("yuan", "cny", "rmb"),
    )
    for spoken in names
}
_CURRENCY = "|".join(map(re.escape, _CURRENCIES))
_CENTS = r"(?:cents?|pence|p|centimes?)"
_MONEY = re.compile(
    rf"{_SIGN}(?:(?P<symbol>{_CURRENCY}) )?{_AMOUNT}"
    rf"(?: (?P<unit>{_CURRENCY})(?: (?:and )?(?P<cents>\d\d?)(?: {_CENTS})?)?|(?P<small> {_CENTS}))?"
)


def read_number(text: str, language: str) -> int | float | str | None:
    """Digits that an int would lose, such as leading zeros, come back as a string."""
    said = _said(re.sub(r"^\W*[^\W\d]{2,}(?=\d)(?<!minus)", "", text), language)  # gate12
    if found := _NUMBER.fullmatch(said):
        return _signed(found)
    if found := _FRACTION.fullmatch(said):
        return int(found[1] or 0) + int(found[2]) / int(found[3])
    if said in ("half", "a half", "a quarter", "3 quarters"):
        return _SHARES[said] / 100
    # `four oh four`, `nineteen ninety` and `1 2 3` are each one number; the written `10 20` is two.
    groups = r"0*\d" if re.search(r"\d", text) else r"0*\d\d?"
    if all(re.fullmatch(groups, group) for group in said.split(" ")):
        return _whole(said.replace(" ", ""))
    return None


def read_digits(text: str, language: str) -> str | None:
    said = re.sub(r" |-|\bdash\b", "", _said(text, language))
    return said if re.fullmatch(r"\+?\d+", said) else None


def read_ordinal(text: str, language: str) -> int | None:
    found = _ORDINAL.fullmatch(_said(text, language).removesuffix(" 1"))  # the second one
    return int(found[1]) if found else None


def read_percentage(text: str, language: str) -> int | float | None:
    said = _PERCENT.sub("", _said(text, language))
    if found := _NUMBER.fullmatch(said):
        amount = _signed(found)
        return None if isinstance(amount, str) else amount
    return _SHARES.get(said)


def read_temperature(text: str, language: str) -> Quantity | None:
    if not (found := _TEMPERATURE.fullmatch(_said(text, language))):
        return None
    sign = -1 if found["minus"] or found["below"] else 1
    return Quantity(sign * float(found["amount"]), _SCALES.get(found["unit"]))


def read_money(text: str, language: str) -> Quantity | None:
    said = re.sub(r"^an? (?=\D)", "1 ", _said(text, language))
    if not (found := _MONEY.fullmatch(said)) or (found["cents"] and "." in found["amount"]):
        return None
    amount = float(f"{found['amount']}.{int(found['cents']):02}" if found["cents"] else found["amount"])
    amount /= (100 if found["small"] else 1) * (-1 if found["minus"] else 1)
    return Quantity(amount, _CURRENCIES.get(found["unit"] or found["symbol"]))


def is_spelled_out(text: str, language: str) -> bool:
    """Whether a number reads as a code: said digit by digit, with a leading zero, or as long as a phone number."""
    digits = read_digits(text, language) or ""
    return len(digits) >= 3 and (len(tokens(text, language)) == len(digits) > 3 or digits[0] == "0" or len(digits) >= 9)


def _said(text: str, language: str) -> str:
    return _HEDGES.sub("", figures(text, language))


def _signed(found: re.Match[str]) -> int | float | str:
    sign, amount = "-" if found["minus"] else "", found["amount"]
    if "." not in amount:
        return _whole(amount, sign)
    return float(sign + amount) if len(amount) <= 300 else sign + amount


def _whole(digits: str, sign: str = "") -> int | str:
    loses_digits = (len(digits) > 1 and int(digits[0]) == 0) or len(digits) > _LONGEST_INTEGER
    return sign + digits if loses_digits else int(sign + digits)
