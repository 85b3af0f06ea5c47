"""Comments that switch checking off and on, or skip a line."""

import re
from bisect import bisect_right

SWITCH = re.compile(r"(?i)\bpsg: ?(off|on|skip-line|skip-next-line)\b")


class Silence:
    """The stretches of a source in which nothing is reported."""

    def __init__(self, source: str, comments: list[tuple[int, int]]) -> None:
        spans = []
        off: int | None = None
        for start, end in sorted(comments):
            match = SWITCH.search(source, start, end)
            if not match or any(map(str.isalpha, source[start : match.start()].split()[1:])):
                continue
            switch = match[1].lower()
            line_end = _line_end(source, match.end())
            if switch == "off" and off is None:
                off = start
            elif switch == "on" and off is not None:
                spans.append((off, end))
                off = None
            elif switch == "skip-line":
                spans.append((source.rfind("\n", 0, match.start()) + 1, line_end))
            elif switch == "skip-next-line":
                following = re.compile(r"\s*").match(source, line_end)
                spans.append(
                    (line_end, _line_end(source, following.end() if following else line_end))
                )
        if off is not None:
            spans.append((off, len(source)))
        self._spans: list[tuple[int, int]] = []
        for start, end in sorted(spans):
            if self._spans and start <= self._spans[-1][1]:
                earlier = self._spans.pop()
                start, end = earlier[0], max(end, earlier[1])
            self._spans.append((start, end))

    def __bool__(self) -> bool:
        return bool(self._spans)

    def covers(self, start: int, end: int) -> bool:
        at = bisect_right(self._spans, start, key=lambda span: span[0])
        return at > 0 and end <= self._spans[at - 1][1]


def _line_end(source: str, at: int) -> int:
    end = source.find("\n", at)
    return len(source) if end < 0 else end
