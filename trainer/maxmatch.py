"""The M2 measure's counts for one sentence (MaxMatch; Dahlmeier and Ng 2012).

Of all the ways to describe a system's output as edits, it takes the one that agrees with the gold
edits most, and then the one with the fewest other edits.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

Node = tuple[int, int]  # How many tokens of the source, and of the output, are accounted for.
GoldEdit = tuple[int, int, tuple[str, ...]]
_MOST_UNCHANGED = 2  # Tokens inside one edit.


def max_match(
    source: Sequence[str], output: Sequence[str], gold: Collection[GoldEdit]
) -> tuple[int, int]:
    """How many of the system's edits are gold, and how many it made."""
    if source == output:
        return 0, 0
    steps: dict[Node, set[Node]] = defaultdict(set)
    for substitution in (1, 2):
        _add_shortest_paths(steps, source, output, substitution)

    # Minimised in this order: gold edits missed, steps outside gold edits, other edits.
    best: dict[Node, tuple[int, int, int]] = {(0, 0): (0, 0, 0)}
    for node in sorted(steps):
        missed, walked, others = best[node]
        for end, length in _reach(node, steps, source, output).items():
            old, new = tuple(source[node[0] : end[0]]), tuple(output[node[1] : end[1]])
            if old != new and (node[0], end[0], new) in gold:
                cost = missed - 1, walked, others
            else:
                cost = missed, walked + length, others + (old != new)
            best[end] = min(best.get(end, cost), cost)
    missed, _, others = best[len(source), len(output)]
    # Inserting a word twice passes the same gold edit twice.
    return min(-missed, len(gold)), others - missed


def _add_shortest_paths(
    steps: dict[Node, set[Node]], source: Sequence[str], output: Sequence[str], substitution: int
) -> None:
    def ways_into(i: int, j: int) -> list[tuple[Node, int]]:
        ways = [((i - 1, j), 1)] * (i > 0) + [((i, j - 1), 1)] * (j > 0)
        if i and j:
            ways.append(((i - 1, j - 1), substitution * (source[i - 1] != output[j - 1])))
        return ways

    distance: dict[Node, int] = {}
    for i in range(len(source) + 1):
        for j in range(len(output) + 1):
            distance[i, j] = min((distance[at] + cost for at, cost in ways_into(i, j)), default=0)
    waiting = [(len(source), len(output))]
    seen = set(waiting)
    for node in waiting:
        for earlier, cost in ways_into(*node):
            if distance[earlier] + cost == distance[node]:
                steps[earlier].add(node)
                if earlier not in seen:
                    seen.add(earlier)
                    waiting.append(earlier)


def _reach(
    start: Node, steps: dict[Node, set[Node]], source: Sequence[str], output: Sequence[str]
) -> dict[Node, int]:
    """The nodes that one edit can span from `start`, with the fewest steps to each."""
    found: dict[Node, int] = {}
    front = {start: 0}  # With the unchanged tokens passed on the way.
    length = 0
    while front:
        length += 1
        following: dict[Node, int] = {}
        for (i, j), unchanged in front.items():
            for node in steps.get((i, j), ()):
                passed = unchanged + (node == (i + 1, j + 1) and source[i] == output[j])
                if passed <= _MOST_UNCHANGED and node not in found:
                    following[node] = min(passed, following.get(node, passed))
        found |= dict.fromkeys(following, length)
        front = following
    return found
