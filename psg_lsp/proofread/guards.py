"""Changes that are never offered, however sure the model is, unless they are house style."""

import re

from psg_lsp.model.lexicon import ADJECTIVE, COMPARATIVE, SUPERLATIVE, Lexicon
from psg_lsp.model.words import split_words
from psg_lsp.proofread import english, usage
from psg_lsp.proofread.change import Change, letters
from psg_lsp.proofread.kinds import Kind
from psg_lsp.text import PLACEHOLDER

NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_PLAIN_TEXT = re.compile(r"(?: ?[a-zA-Z\d',;:.?!-])*")
_CODE_LIKE = re.compile(
    r"[\\_/@#=<>{}|~*$%^&+`]|\w[.:(\[]\w|[a-z][A-Z]|^\W?[-.]+\w|[a-zA-Z]\d|\(\)"
)
_OPPOSING = ("un", "in", "im", "il", "ir", "de", "dis", "non")
_SHORT_OPENER = 4  # Words.
_ORDINARY = 1000  # A word of this count is no name.


def forbidden(change: Change, kind: Kind, lexicon: Lexicon) -> bool:
    return (
        changes_meaning(change, kind, lexicon)
        or is_variant(change, lexicon)
        or usage.is_accepted(change, kind, lexicon)
        or depends_on_sound(change)
        or _touches_code(change, kind)
        or _changes_name(change, kind, lexicon)
        or _is_stylistic_punctuation(change, kind)
        or optional_comma(change) not in (None, *lexicon.comma_habits)
        or _completes_fragment(change, kind)
    )


def changes_meaning(change: Change, kind: Kind, lexicon: Lexicon) -> bool:
    """Whether a number, a negation or a placeholder changes, or a content word comes or goes."""
    if kind is Kind.REPEATED_WORD:
        return not all(word.replace("'", "").isalpha() for word in change.old)
    # Past ASCII lie placeholders, and words of other languages.
    if not change.old_text.isascii() or not _PLAIN_TEXT.fullmatch(change.edit.text):
        return True
    if NUMBER.findall(change.old_text) != NUMBER.findall(change.edit.text):
        return True
    if letters(change.old_text) == letters(change.edit.text):
        return False
    if kind is Kind.SPELLING:
        # "havent" is a negation already, however near "have" may be.
        meant = change.old[0].removesuffix("nt") + "n't"
        return meant in lexicon and not _negations(change.new)
    if _negations(change.old) != _negations(change.new):
        return True
    if english.NUMBER_WORDS.intersection(change.removed):
        return True
    if _drops_a_double_comparison(change, lexicon):
        return False
    gone, come = (
        [word for word in side if letters(word) and word not in english.FUNCTION_WORDS]
        for side in (change.removed, change.added)
    )
    # "possible" and "impossible", or "encode" and "decode", are no slips of each other.
    prefixed = any(word.startswith(_OPPOSING) for word in change.old + change.new)
    slip = change.respells and (change.old[0][0] == change.new[0][0] or not prefixed)
    related = slip or (
        len(gone) == len(come)
        and all(_related(*pair, lexicon) for pair in zip(gone, come, strict=True))
    )
    return not related


def _drops_a_double_comparison(change: Change, lexicon: Lexicon) -> bool:
    """As in "more easier"."""
    if change.new or change.old not in (["more"], ["most"]) or not change.after:
        return False
    word, degree = change.after[0], SUPERLATIVE if change.old == ["most"] else COMPARATIVE
    return any(f.part == ADJECTIVE and degree in f.slots_of(word) for f in lexicon.families(word))


def depends_on_sound(change: Change) -> bool:
    """Whether the change picks "a" or "an" for a placeholder, whose sound is unknown."""
    spoken = next(filter(lambda word: word not in "\"'([", change.after), "")
    return spoken == PLACEHOLDER and change.new[-1:] in (["a"], ["an"])


def is_variant(change: Change, lexicon: Lexicon) -> bool:
    """Whether one valid spelling would replace another."""
    if not (len(change.old) == len(change.new) == 1 and change.old != change.new):
        return False
    (old,), (new,) = change.old, change.new
    if old not in lexicon or new not in lexicon:
        return False
    if english.agree(old, new):
        return False
    slots = (slot for family in lexicon.families(old) for slot in family.slots)
    same_form = any(old in slot and new in slot for slot in slots)
    return same_form or english.american(old) == english.american(new)


def _touches_code(change: Change, kind: Kind) -> bool:
    """Whether the change is inside an identifier, a path or the like, or glued to a placeholder."""
    words, (start, end, text) = change.words, change.edit
    if start == end and text.startswith(" ") and "".join(words[start : start + 1]).startswith(" "):
        return False
    while start and not (start < end and words[start].startswith(" ")):
        start -= 1
    while end < len(words) and not words[end].startswith(" "):
        end += 1
    chunks = "".join(words[start:end]).split()
    if kind is Kind.PUNCTUATION and {*change.removed, *change.added} == {","}:
        return False
    return any(PLACEHOLDER in chunk or _CODE_LIKE.search(chunk) for chunk in chunks)


def _changes_name(change: Change, kind: Kind, lexicon: Lexicon) -> bool:
    """Whether a word with capitals changes, where its place does not explain them."""
    if change.before and not change.old and change.edit.text[1:].istitle() and change.new != ["i"]:
        return True
    kept = {word.strip() for word in split_words(change.edit.text)}
    for at in range(change.edit.start, change.edit.end):
        word = change.words[at].strip()
        if (
            word in kept
            or f"{word}'s" in kept
            or word == word.lower()
            or (has_slow_shift(word) and word.title() in kept and lexicon.count(word) > _ORDINARY)
            or word.partition("'")[0] == "I"
        ):
            continue
        if not word[1:].islower() and word != "A" and not (at == 0 and word.lower() in lexicon):
            return True
        if not any(map(letters, change.words[:at])):
            continue
        neighbours = "".join(change.words[at - 1 : at + 2]).replace(word, "")
        if word.lower() in english.FUNCTION_WORDS and neighbours.islower():
            if kind is Kind.CAPITALIZATION and not change.before[-1].isalpha():
                return True
            continue
        ordinary = kind is Kind.SPELLING and (
            change.new[0] in english.CALENDAR
            or (_is_title(change) and bool(lexicon.families(change.new[0])))
        )
        if not ordinary:
            return True
    return False


def has_slow_shift(word: str) -> bool:
    """As in "THe" and "CIty", but not in a plural such as "IDs"."""
    return word[:2].isupper() and word[2:].islower() and word.isalpha() and word[2:] != "s"


def _is_title(change: Change) -> bool:
    words = [word.strip() for word in change.words if word.strip().isalpha()]
    return all(word[0].isupper() for word in words if word not in english.FUNCTION_WORDS)


def _is_stylistic_punctuation(change: Change, kind: Kind) -> bool:
    """Quotes, brackets, dashes and how a sentence ends are the writer's own business."""
    marks = {word for word in change.removed + change.added if not letters(word)}
    if kind is Kind.PUNCTUATION and change.old and not change.new:
        doubled = change.old[0] in ",.;" and change.before[-1:] == change.old
        if doubled and change.old not in (change.after[:1], change.before[-2:-1]):
            return False
    if mends_comma_splice(change) or _marks_plural_possessive(change):
        return False
    if kind is Kind.SPACING:
        return any(word in ("-", ".", "'") for word in change.old) and change.old != ["."]
    if marks - {",", ";", "-", "'"} or (marks and not change.after):
        return True
    if kind is not Kind.PUNCTUATION:
        return False
    return marks != {","} and (marks != {",", ";"} or change.new != [";"])


def mends_comma_splice(change: Change) -> bool:
    """Whether a comma becomes a full stop, before a small word that has or gets a capital."""
    if change.old == [","] and change.edit.text == ".":
        return "".join(change.words[change.edit.end :][:1]).partition("'")[0] == " I"
    opens = english.PRONOUNS | english.LINKING | english.ARTICLES
    word = change.edit.text[2:]
    splits = change.old == [",", word.lower()] and change.edit.text.startswith(". ")
    return splits and word[0].isupper() and word.lower().partition("'")[0] in opens


def _marks_plural_possessive(change: Change) -> bool:
    before = change.before
    plural = bool(before) and before[-1].isalpha() and before[-1].endswith("s")
    following = "".join(change.after[:1])
    alone = not change.old and change.edit.text == "'" and "'" not in before + change.after
    return plural and alone and following.isalpha()


def optional_comma(change: Change) -> str | None:
    """Names the habit, if the change adds or drops a comma that is a matter of taste."""
    if change.removed + change.added != [","] or not change.after or change.before[-1:] == [","]:
        return None
    verb = "add" if change.added else "drop"
    if change.after[0] in ("and", "or", "but", "so", "too", "etc"):
        return f"{verb} before {change.after[0]}"
    opener = change.before
    short = len(opener) <= _SHORT_OPENER and " ".join(opener) not in english.LINKING
    # A clause needs its comma, however short it is.
    if change.added and len(opener) > 2 and opener[0] in english.SUBORDINATORS:
        return None
    if short and (change.added or len(opener) == 1 or opener[:1] == ["in"]):
        return f"{verb} after an opener"
    return None


def _completes_fragment(change: Change, kind: Kind) -> bool:
    """Headings, list items and cells may leave out articles, verbs and the first capital."""
    if not change.after and not change.old:
        return True
    if not {".", "!", "?", ":"}.isdisjoint(word.strip() for word in change.words[-3:]):
        return False
    if kind is Kind.CAPITALIZATION:
        return change.old != ["i"]
    # "Create note" lacks an article, and not a plural.
    if kind in (Kind.NOUN_NUMBER, Kind.WORD_FORM) and change.new[0].endswith("s"):
        counted = english.NUMBER_WORDS | english.PLURAL_DETERMINERS | english.PRONOUNS
        return not any(word in counted or word.isdigit() for word in change.before[-2:])
    left_out = english.ARTICLES | english.AUXILIARIES
    return not change.removed and bool(change.added) and left_out.issuperset(change.added)


def _negations(words: list[str]) -> int:
    return sum(word in english.NEGATIONS or word.endswith("n't") for word in words)


def _related(old: str, new: str, lexicon: Lexicon) -> bool:
    same_stem = min(len(old), len(new)) > 4 and old[:4] == new[:4]
    inflected = new in lexicon.forms(old) or new in lexicon.irregular(old)
    alternant = any({old, new} <= words for words in english.ALTERNANTS)
    return same_stem or inflected or alternant or english.agree(old, new)
