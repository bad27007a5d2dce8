"""Widens a slot that stops inside a number, since `18` for `minus 18` is a wrong value and not just a short one."""

from collections.abc import Sequence

NUMERIC_TYPES = ("number", "digits", "percentage", "temperature", "money", "duration")
_ONES = frozenset(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"))
_DIGITS = _ONES | {"zero", "oh", *"0123456789"}
_TEENS = frozenset("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split())  # noqa: SIM905
_TENS = frozenset(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"))
_SCALES = frozenset(("hundred", "thousand", "million", "billion"))
_NUMBER_WORDS = _ONES | _TEENS | _TENS | _SCALES | {"zero"}
_SIGNS = frozenset(("-", "minus", "negative"))
_SHORTEST_RUN = 3  # in `lamp two five percent`, two digits side by side are two numbers


def whole_number(
    keys: Sequence[str], tags: Sequence[int], opens: Sequence[str | None], first: int, after: int
) -> tuple[int, int]:
    """The slot's words `first:after`, with the rest of any number at either end.

    `keys` are the words in lower case, and `opens` has the slot that each tag starts. Words of other slots are left.
    """
    slot = opens[tags[first]]
    while first and not tags[first - 1] and _continues(keys, first):
        first -= 1
    while after < len(tags) and (not tags[after] or opens[tags[after]] == slot) and _continues(keys, after):
        after += 1
        while after < len(tags) and tags[after] and not opens[tags[after]]:
            after += 1
    return first, after


def _continues(keys: Sequence[str], at: int) -> bool:
    """Whether the word at `at` and the one before it are parts of one number."""
    left, right = keys[at - 1], keys[at]
    if not (_is_number(left) or _is_number(right) or left == right == "oh"):
        return False
    earlier, later = keys[at - 2] if at > 1 else "", keys[at + 1] if at + 1 < len(keys) else ""
    if left in _SIGNS:
        return not _is_number(earlier)  # `ten minus five` is a sum
    if "point" in (left, right):
        return _is_number(later if right == "point" else earlier) and _is_number(left if right == "point" else right)
    if "and" in (left, right):
        before, beyond = (left, later) if right == "and" else (earlier, right)
        return before in _SCALES and beyond in _NUMBER_WORDS
    if left in _DIGITS and right in _DIGITS:
        return earlier == "point" or sum(key in _DIGITS for key in (earlier, left, right, later)) >= _SHORTEST_RUN
    return (
        (left in _TENS and right in _ONES)
        or (left in _SCALES and right in _NUMBER_WORDS)
        or (_is_number(left) and right in _SCALES)
    )


def _is_number(key: str) -> bool:
    return key in _NUMBER_WORDS or key[:1].isdigit()
