"""The closed word classes of English, and its regular spelling variants."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the")
PREPOSITIONS = _set(
    "about across against along among around as at between by during for from in inside into of "
    "off on onto out over since through to toward towards under until up upon via with within"
)
AUXILIARIES = _set("am is are was were be been being has have had having do does did")
MODALS = _set("can could may might must shall should will would")
PRONOUNS = _set(
    "i me my we us our you your he him his she her it its they them their there "
    "this that these those who whom whose which what"
)
CONJUNCTIONS = _set("and but or so yet if than then when where while because although though")
SUBORDINATORS = _set("if when whenever while although though because unless once whereas")
FUNCTION_WORDS = ARTICLES | PREPOSITIONS | AUXILIARIES | MODALS | PRONOUNS | CONJUNCTIONS
PLURAL_DETERMINERS = _set("many several few both various multiple these those")
NEGATIONS = _set("no not never none nor neither nothing nobody nowhere without cannot")
NUMBER_WORDS = _set(
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million billion trillion"
)
CALENDAR = _set(
    "january february april august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
# With these, writers freely make words that no list has.
PREFIXES = _set("un re non pre sub multi de over under inter co")
SUFFIXES = _set("able ability ness less er ers ize ized izing ise ised ity ee ees like wise ish")
# Conjunctive adverbs. After any other short opener a comma is a matter of taste.
LINKING = _set(
    "however moreover furthermore nevertheless nonetheless therefore consequently meanwhile "
    "additionally alternatively conversely similarly likewise unfortunately fortunately"
) | {"for example", "for instance", "in addition", "in fact", "in other words", "as a result"}
# Verb forms that differ only in the subject that they agree with.
AGREEING = [
    _set(forms)
    for forms in (
        "am is are",
        "was were",
        "has have",
        "do does",
        "isn't aren't",
        "wasn't weren't",
        "hasn't haven't",
        "don't doesn't",
    )
]
# In British English these take a plural verb as well as a singular one.
COLLECTIVES = _set(
    "army audience band board cabinet club committee council couple crew faculty family "
    "government jury majority minority orchestra panel parliament public staff team"
)
# These may stand on either side of an auxiliary.
MOVABLE = _set("also only still then now thus therefore just")
ORDINAL_ADVERBS = _set("firstly secondly thirdly lastly")
# Words of one meaning, between which grammar chooses.
ALTERNANTS = [_set(words) for words in ("much many", "less fewer", "little few", "good well")]

_VARIANTS = [
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation|able)", "z"),
        (r"(?<=\w[bt])re(?=s?$)", "er"),
        (r"(?<=\w[bt])r(?=ed$|ing$)", "er"),
        (r"(?<=\w\w\w)ll(?=ed$|ing$|[eo]rs?$|ous|ful|ment|s?$)", "l"),
        (r"(?<=\w\w\wen)c(?=e[sd]?$)", "s"),
        (r"(?<=\wog)ue(?=s?$)", ""),
        (r"[ao]e(?=\w\w\w)", "e"),
        (r"(?<=\w\w\w)e(?=ment|able|ing)", ""),
        (r"(?<=ward)s$", ""),
        (r"(?<=gram)me", ""),
        (r"(?<=\w\w\w)(?<!ea)st$", ""),
        (r"(?<=[mh]o)ul", "l"),
        (r"^en(?=quir)", "in"),
        (r"^sc(?=ept)", "sk"),
        (r"(?<=^gr)e(?=y)", "a"),
        (r"(?<=^art)e(?=fact)", "i"),
        (r"(?<=^practi)s", "c"),
        (r"(?<=^alumin)i", ""),
    )
]


def agree(one: str, other: str) -> bool:
    return any({one, other} <= forms for forms in AGREEING)


def american(word: str) -> str:
    """A key that two valid spellings of one word share. It need not be a word itself."""
    for pattern, replacement in _VARIANTS:
        word = pattern.sub(replacement, word)
    return word
