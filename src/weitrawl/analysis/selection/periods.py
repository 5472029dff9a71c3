"""Hours, days, weeks and months in Beijing time. A week begins on Monday."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from ...base import beijing
from ...base.beijing import DAY, HOUR
from ...base.spans import Span

UNITS = ("hour", "day", "week", "month")
ALL = "all"  # one period for the whole span

Mask = int  # a set of periods, with a bit for each


class Periods:
    """Those that overlap a span, oldest first."""

    def __init__(self, unit: str, span: Span) -> None:
        self.unit = unit
        self._bounds = [span.since if unit == ALL else _start(unit, span.since)]
        while span.since < span.until and self._bounds[-1] < span.until:
            self._bounds.append(span.until if unit == ALL else _next(unit, self._bounds[-1]))
        self.spans = [Span(*pair) for pair in pairwise(self._bounds)]
        self.every: Mask = (1 << len(self.spans)) - 1

    def __len__(self) -> int:
        return len(self.spans)

    def index(self, moment: int) -> int:
        """The hour or day of a post in the first period may begin before that period."""
        return max(0, bisect_right(self._bounds, moment) - 1)

    def counts(self, hours: Iterable[int]) -> list[int]:
        """How many of these hours since 1970 lie in each period."""
        counted = Counter(hours)
        known = sorted(counted)
        before = [0, *accumulate(map(counted.__getitem__, known))]
        cuts = [0, *(bisect_left(known, bound / HOUR) for bound in self._bounds[1:])]
        return [before[end] - before[first] for first, end in pairwise(cuts)]

    def label(self, span: Span) -> str:
        start = beijing.local(span.since)
        return start.isoformat() if self.unit == "hour" else start.date().isoformat()

    def range_touching(self, span: Span) -> range:
        return range(self.index(span.since), min(len(self), bisect_left(self._bounds, span.until)))

    def touching(self, spans: Iterable[Span]) -> Mask:
        mask = 0
        for found in map(self.range_touching, spans):
            mask |= (1 << len(found)) - 1 << found.start
        return mask

    def inside(self, spans: Iterable[Span]) -> Mask:
        """The periods that these spans together fill."""
        return self.every & ~self.touching(Span(self._bounds[0], self._bounds[-1]).without(spans))

    def mask(self, flags: Iterable[bool]) -> Mask:
        """Gives the periods whose flag is true."""
        return int("0" + "".join("01"[flag] for flag in flags)[::-1], 2)

    def flags(self, mask: Mask) -> list[bool]:
        return [bit == "1" for bit in reversed(f"{mask:0{len(self)}b}")][: len(self)]


def _start(unit: str, moment: int) -> int:
    local = beijing.local(moment)
    if unit == "hour":
        return beijing.hour_start(moment)
    return beijing.midnight(moment) - DAY * {"day": 0, "week": local.weekday(), "month": local.day - 1}[unit]


def _next(unit: str, start: int) -> int:
    if unit == "month":
        return _start(unit, start + 31 * DAY)
    return start + {"hour": HOUR, "day": DAY, "week": 7 * DAY}[unit]
