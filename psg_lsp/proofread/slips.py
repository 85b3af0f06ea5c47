"""How easily one word is typed for another. "Lage" is nearer to "large" than to "late"."""

_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
NEAR_KEYS = {
    key: "".join(row[max(column - 1, 0) : column + 2] for row in _ROWS[max(at - 1, 0) : at + 2])
    for at, keys in enumerate(_ROWS)
    for column, key in enumerate(keys)
}
_VOWELS = "aeiouy"
_SOUND_ALIKE = ("csz", "ckq", "bp", "bv", "fv", "lr", "dt", "gj", "st")
_SWAP = 0.65


def slip_cost(wrong: str, right: str) -> float:
    """An edit distance in which the slips that writers make most cost less than 1."""
    lost = [_lost(right, at) for at in range(len(right))]
    rows = [[sum(lost[:end]) for end in range(len(right) + 1)]]
    for i, typed in enumerate(wrong):
        above, stray = rows[-1], _stray(wrong, i)
        row = [above[0] + stray]
        for j, meant in enumerate(right):
            cost = min(above[j] + _mistaken(typed, meant), above[j + 1] + stray, row[j] + lost[j])
            if i and j and (wrong[i - 1], typed) == (meant, right[j - 1]):
                cost = min(cost, rows[-2][j - 1] + _SWAP)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]


def _beside(word: str, at: int) -> str:
    return word[max(at - 1, 0) : at] + word[at + 1 : at + 2]


def _lost(word: str, at: int) -> float:
    if word[at] == "'":
        return 0.2
    return 0.45 if word[at] in _beside(word, at) else 0.7 if word[at] in _VOWELS else 0.8


def _stray(word: str, at: int) -> float:
    beside = _beside(word, at)
    if word[at] in beside:
        return 0.5
    if word[at] in _VOWELS:
        return 0.85
    return 1.05 if any(key in beside for key in NEAR_KEYS.get(word[at], "")) else 1.25


def _mistaken(typed: str, meant: str) -> float:
    if typed == meant:
        return 0
    if typed in _VOWELS and meant in _VOWELS:
        return 0.75
    alike = any(typed in group and meant in group for group in _SOUND_ALIKE)
    return 1.15 if alike or typed in NEAR_KEYS.get(meant, "") else 1.6
