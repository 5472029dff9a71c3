"""How well each period of a series is covered, and so what its count may be taken for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...base.coverage import Mark, Reason, State
from ...base.spans import Span
from .periods import Mask, Periods
from .sources import REPOSTS_NOT_READ, WORDS_NOT_SEARCHED, Need, Supply

# A period's coverage is one of these two, or a State.
MISSING, UNKNOWN = "missing", "unknown"
PARTLY_READ, NOT_COLLECTED, NO_COVERAGE = "partly_read", "not_collected", "no_coverage"

# With these reasons a limited stretch was read, and its count is a lower bound. With any other, such as `cancelled`,
# nothing of it is known to have been seen, so it gives neither a zero nor a baseline.
_READ_DESPITE = {
    *(Reason.CAP, Reason.CAP_AFTER_DEEP, Reason.SIMILAR_OMITTED),
    *(Reason.DEPTH_LIMIT, Reason.FILTERED, Reason.SHORTFALL, Reason.FRONTS_DISAGREE),
}
_MOST_UNDECIDED = 0.1  # with a larger share of posts that a filter cannot judge, a period is no baseline


class Cover(NamedTuple):
    """Holds the count of one period, with what it may be taken for."""

    posts: int | None  # None where nothing was collected
    coverage: str  # a State, `missing` or `unknown`
    reasons: list[str]


class PeriodCoverage:
    """Judges the periods of one series by what was read of the lists that it needs."""

    def __init__(
        self,
        periods: Periods,
        span: Span,
        needs: list[Need],
        unvouched: Sequence[Span] = (),
        never_read: str = PARTLY_READ,
    ) -> None:
        """Only what lies inside `span` is counted. `unvouched` are periods that no coverage speaks for, and
        `never_read` is the reason to give if a need has no list."""
        self._periods, self._span = periods, span
        self._inside = lru_cache(4)(periods.inside)  # most lists were read, and completed, in just the same spans
        self._complete, self._read, self._unsteady = periods.every if needs else 0, 0, 0
        self._states: dict[str, Mask] = defaultdict(int)
        self._reasons: dict[str, Mask] = defaultdict(int)
        self._is_vouched = bool(needs) or not unvouched
        listed = [part for one in unvouched if (part := one.within(span)).since < part.until]
        self._unvouched = periods.touching(listed)
        # Pairs of the periods that some lists add to, and those throughout which they were read.
        self._strands = {(self._unvouched, periods.inside(listed))}
        for need in filter(None, needs):
            self._add(need)
        if not all(needs):
            self._complete, self._reasons[never_read] = 0, periods.every

    def note_undecided(self, reason: str, shares: Sequence[float]) -> None:
        """Takes into account the share of each period's posts that a filter could not judge."""
        some = self._periods.mask(share > 0 for share in shares)
        self._complete &= ~some
        self._reasons[reason] |= some
        self._unsteady |= self._periods.mask(share > _MOST_UNDECIDED for share in shares)

    def covers(self, counts: Iterable[int]) -> list[Cover]:
        """Judges the count of each period. A post that the study holds is always counted."""
        flags = self._periods.flags
        read, complete, unvouched = flags(self._read), flags(self._complete), flags(self._unvouched)
        failed, pending = flags(self._states[State.FAILED]), flags(self._states[State.PENDING])
        reasons = {reason: flags(mask) for reason, mask in sorted(self._reasons.items()) if mask}
        covers = []
        for index, count in enumerate(counts):
            why = [str(reason) for reason, holds in reasons.items() if holds[index]]
            unfinished = str(State.FAILED) if failed[index] else str(State.PENDING) if pending[index] else None
            if unvouched[index] or (count and not self._is_vouched):
                covers.append(Cover(count, UNKNOWN, [NO_COVERAGE, *why]))
            elif complete[index]:
                covers.append(Cover(count, str(State.COMPLETE), []))
            elif read[index] or count:
                covers.append(Cover(count, unfinished or str(State.LIMITED), why or [PARTLY_READ]))
            else:
                why = [reason for reason in why if reason not in (PARTLY_READ, WORDS_NOT_SEARCHED, REPOSTS_NOT_READ)]
                covers.append(Cover(None, unfinished or MISSING, why or [NOT_COLLECTED]))
        return covers

    def comparable(self, lags: Iterable[int]) -> list[bool]:
        """Tells for each period whether all that adds to its count was read throughout those so far before it.

        Otherwise the start of a search, or of an account's visible posts, would look like an outbreak.
        """
        steady = self._read | self._unvouched
        for lag in lags:
            for adds_to, throughout in self._strands:
                steady &= ~adds_to | (throughout & ~self._unsteady) << lag
        return self._periods.flags(steady)

    def _add(self, need: Need) -> None:
        periods, inside = self._periods, self._inside
        marks = [(mark, supply.shortfall) for supply in need for mark in _marks_within(supply, self._span)]
        complete = inside(tuple(mark.span for mark, short in marks if mark.state is State.COMPLETE and not short))
        self._complete &= complete
        read = [(mark.span, short) for mark, short in marks if _was_read(mark)]
        for spans in {tuple(span for span, short in read if not short), tuple(span for span, _short in read)}:
            touched = periods.touching(spans)
            self._strands.add((touched, inside(spans)))
            self._read |= touched
        self._reasons[PARTLY_READ] |= periods.every & ~inside(tuple(mark.span for mark, _short in marks))
        for mark, shortfall in marks:
            lacking = periods.touching([mark.span]) & ~complete
            self._states[mark.state] |= lacking
            for reason in filter(None, (mark.reason, shortfall)):
                self._reasons[reason] |= lacking


def read_spans(need: Need, span: Span) -> list[Span]:
    """Gives the stretches inside the span in which one of these lists was read, in full or in part."""
    return [mark.span for supply in need for mark in _marks_within(supply, span) if _was_read(mark)]


def _marks_within(supply: Supply, span: Span) -> list[Mark]:
    clipped = (Mark(mark.span.within(span), *mark[1:]) for mark in supply.marks)
    return [mark for mark in clipped if mark.span.since < mark.span.until]


def _was_read(mark: Mark) -> bool:
    if mark.state is State.LIMITED:
        return mark.reason in _READ_DESPITE
    return mark.state is State.COMPLETE or mark.reason in (Reason.LONG_TEXTS, Reason.IP_REGIONS, Reason.ARTICLES)
