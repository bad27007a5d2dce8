"""The little that training needs to know of a language. One without an entry trains without these aids."""

from typing import NamedTuple

Phrase = tuple[str, ...]


class Language(NamedTuple):
    function_words: frozenset[str] = frozenset()
    fillers: tuple[Phrase, ...] = ()
    courtesies: tuple[Phrase, ...] = ()  # open or close a command, and change nothing
    joiners: tuple[Phrase, ...] = ()  # stand between two commands; the first also joins two values
    introducers: frozenset[str] = frozenset()  # of a name: any one may stand for another
    digits: tuple[str, ...] = ()
    negations: frozenset[str] = frozenset()  # as `names.key_of` writes them
    corrections: frozenset[str] = frozenset()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> tuple[Phrase, ...]:
    return tuple(tuple(phrase.split()) for phrase in text.split(","))


_LANGUAGES = {
    "en": Language(
        function_words=_words("""a about all also am an and any are as at be been by can could did do does for from
            had has have he her here him his how i i'd i'll i'm if in into is it it's its just let's may me my of or
            our please she should so some that that's the their them then there these they this those to us was we
            were what what's when where which who who's why will with would you you're your"""),
        fillers=_phrases("uh, um, er, erm, hmm, uhm, ah, eh"),
        courtesies=_phrases("please, thanks, thank you, okay"),
        joiners=_phrases("and, and, and, and then, and also, then, also, and after that"),
        introducers=_words("called named titled entitled"),
        digits=tuple("zero one two three four five six seven eight nine oh".split()),  # noqa: SIM905
        negations=_words("""no not never nope nor neither dont doesnt didnt cant cannot wont shouldnt mustnt neednt
            wouldnt except nevermind"""),
        corrections=frozenset(
            "actually,sorry,wait,oops,rather,i mean,i meant,scratch that,cancel that,forget it,make that".split(",")  # noqa: SIM905
        ),
    ),
    "de": Language(
        function_words=_words("""am an auf bei bitte das dem den der des die du ein eine einem einen einer es für gibt
            ich im in ist kannst mein meine meinem meinen meiner mich mir mit nach sie sind um und von wann was welche
            wer wie wird wo zu zum zur"""),
        fillers=_phrases("äh, ähm, hm, öh"),
        courtesies=_phrases("bitte, danke"),
        joiners=_phrases("und, und, und dann, dann, und außerdem"),
        introducers=_words("namens genannt"),
        digits=tuple("null eins zwei drei vier fünf sechs sieben acht neun".split()),  # noqa: SIM905
        negations=_words("nein nicht nie niemals kein keine keinen außer"),
        corrections=frozenset({"sondern", "quatsch", "entschuldigung", "ich meinte"}),
    ),
    "zh": Language(
        function_words=frozenset("的了我你吗呢吧是在请给把个一有这那什么"),
        fillers=_phrases("嗯, 呃"),
        joiners=_phrases("和, 然 后, 并 且, 再"),
        digits=tuple("零一二三四五六七八九"),
        negations=frozenset("不别"),
    ),
}


def language_for(code: str | None) -> Language:
    return _LANGUAGES.get(code or "", Language())
