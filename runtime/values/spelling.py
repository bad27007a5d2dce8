"""Spellings under which two ways to write a name count as the same."""

import re
import unicodedata

from ..text import words

FILLERS = frozenset(("uh", "uhh", "uhm", "umm", "um", "erm", "hmm", "äh", "ähm", "euh"))
_ARTICLES = frozenset(("the", "my", "our", "a", "an"))
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’\u00ad\u200c\u200d]")


def is_filler(word: str, language: str) -> bool:
    return word in FILLERS and (word, language) != ("um", "pt")  # where it means one


def bare_words(text: str) -> list[str]:
    """Without case, marks or accents: `Grandma's Café` is `grandmas cafe`."""
    spelled = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text).casefold())
    return ["and" if word == "&" else word for word in words(spelled)]


def loose_words(text: str, language: str) -> list[str]:
    """Also without fillers or a leading article, and with numbers as figures."""
    from .figures import in_figures

    spoken = [word for word in bare_words(text) if not is_filler(word, language)]
    if len(spoken) > 1 and spoken[0] in _ARTICLES:
        del spoken[0]
    return in_figures(" ".join(spoken), language).split()
