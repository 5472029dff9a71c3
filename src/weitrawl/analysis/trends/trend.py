"""Posts over time, with what each count may be taken for, and outbreak alarms."""

from dataclasses import dataclass, field, replace
from math import ceil, floor
from typing import NamedTuple

from ...base.choices import one_of
from ...base.coverage import State
from ...base.labels import Corrected, Shortfall
from ...base.spans import Span
from ...store.database import Connection
from ...store.queries.selection import Selection
from ..counting.intervals import Z
from ..counting.of_selection import SampledWord, sample_of, sampled_words
from ..counting.sample import Total
from ..selection.counting import PeriodCounts, Series, count
from ..selection.period_coverage import MISSING, UNKNOWN, Cover
from ..selection.periods import Periods
from ..selection.sources import Source
from . import cusum, ears, thresholds
from .estimates import estimates, is_whole
from .panel import Panel, look_for_words, panel


class Point(NamedTuple):
    """Represents one period of a trend."""

    date: str
    span: Span
    posts: int | None  # None where nothing was collected
    authors: int | None
    coverage: str  # a State, `missing` or `unknown`
    reasons: list[str]
    lower_bound: bool | None
    upper: float | None = None
    alarm: bool | None = None
    estimate: int | None = None  # with the posts that were not read; None where a part of the period is unaccounted for
    estimate_low: int | None = None  # the 95% interval
    estimate_high: int | None = None
    variance: float = 0  # of the estimate
    is_spanned: bool = False  # its lists were read or estimated from its start to its end, if not in full
    is_accounted: bool = False  # and no post is known to be missing from its size
    # With a label filter the estimate is the corrected one, and None where the period has too few random labels.
    corrected: Corrected | None = None
    uncorrected: int | None = None  # the posts that were given the label, with those that they stand for

    @property
    def size(self) -> int:
        """Gives the estimate, or the posts that were read where there is none."""
        return (self.posts or 0) if self.estimate is None else self.estimate

    @property
    def is_estimated(self) -> bool:
        """Tells whether the estimate rests on a sample, rather than on every post."""
        return self.estimate is not None and (self.estimate_low, self.estimate_high) != (self.posts, self.posts)


@dataclass(frozen=True)
class Trend:
    """Holds a selection's posts over time. Where its sources cannot be pooled, each also has a trend of its own."""

    selection: Selection
    by: str
    method: str
    points: list[Point]  # one for every period, oldest first
    source: Source | None  # the only one, or the one that leads coverage and alarms
    parts: list["Trend"] = field(default_factory=list)  # the leading one first; none if there is only one source
    panel: list[Panel] = field(default_factory=list)  # one for every period
    sampled: list[SampledWord] = field(default_factory=list)  # the searches that the estimates are for
    shortfall: Shortfall | None = None  # of the labels that correct the counts
    can_alarm: bool = True  # false where a rise could not mean an outbreak, as in one account's timeline

    @property
    def posts(self) -> int:
        """Gives the number of posts in all periods."""
        return sum(point.posts or 0 for point in self.points)

    @property
    def estimate(self) -> int | None:
        """Gives the number of posts in all periods with those that were not read. None if nothing is estimated."""
        if self.selection.labels:  # only some periods may be corrected, so their sum means nothing
            return None
        is_estimated = any(point.is_estimated for point in self.points)
        return sum(point.estimate or point.posts or 0 for point in self.points) if is_estimated else None

    @property
    def complete(self) -> int | None:
        """Gives the number of complete periods. None if no count has a known coverage."""
        if all(point.coverage == UNKNOWN for point in self.points if point.posts is not None):
            return None
        return sum(point.coverage == State.COMPLETE for point in self.points)

    @property
    def sizes(self) -> list[tuple[Source, int]]:
        """Gives the source and the number of posts of each series, the leading one first."""
        return [(part.source, part.posts) for part in self.parts or [self] if part.source]

    def separate(self) -> list["Trend"]:
        """Gives the series to draw: the trend itself, or else each of its parts over the periods that it has."""
        return [part._trimmed() for part in self.parts if part.posts or part is self.parts[0]] or [self]

    def _trimmed(self) -> "Trend":
        known = [index for index, point in enumerate(self.points) if point.coverage != MISSING]
        return replace(self, points=self.points[known[0] : known[-1] + 1]) if known else self


def trend(
    db: Connection, selection: Selection, by: str = "day", method: str | None = None, *, rates: bool = True
) -> Trend:
    """Counts a selection by period, and judges each count against those before it.

    `method` names one of EARS in place of the default alarm. `rates` adds the panel.
    """
    method = one_of(ears.GAPS, method.lower(), "ears") if method else cusum.NAME
    looking = look_for_words(db, selection) if rates else None
    counts = count(db, selection, by)
    parts = [
        Trend(
            one.selection,
            by,
            method,
            _judged(db, counts.periods, one, method),
            one.source,
            can_alarm=method != cusum.NAME or thresholds.is_surveillance(one),
        )
        for one in counts.series
    ]
    found = Trend(
        selection,
        by,
        method,
        points=parts[0].points if len(parts) == 1 else _total(counts, parts),
        source=parts[0].source if parts else None,
        parts=parts if len(parts) > 1 else [],
        panel=panel(db, counts, looking) if rates else [],
        sampled=sampled_words(db, selection),
        can_alarm=bool(parts) and parts[0].can_alarm,
    )
    return _corrected(db, found) if selection.labels else found


def _corrected(db: Connection, found: Trend) -> Trend:
    """Puts the counts that are corrected for the classifier's errors in place of the estimates."""
    from ..labels.correction import Corrector  # loads numpy

    corrector = Corrector(db, found.selection)
    corrections = corrector.corrected([point.span for point in found.points])
    return replace(
        found,
        points=[_with_correction(*pair) for pair in zip(found.points, corrections, strict=True)],
        parts=[_corrected(db, part) for part in found.parts],
        shortfall=corrector.shortfall(found.by, corrections),
    )


def _with_correction(point: Point, found: Corrected) -> Point:
    if not found.items:
        return point._replace(uncorrected=point.estimate)
    point = point._replace(corrected=found, uncorrected=point.posts if point.estimate is None else point.estimate)
    if found.estimate is None or found.low is None or found.high is None:
        return point._replace(estimate=None, estimate_low=None, estimate_high=None, variance=0)
    return point._replace(
        estimate=round(found.estimate),
        estimate_low=round(found.low),
        estimate_high=round(found.high),
        variance=((found.high - found.low) / (2 * Z)) ** 2,
    )


def _judged(db: Connection, periods: Periods, series: Series, method: str) -> list[Point]:
    """The points of one source, each with its threshold where the periods before it can serve as a baseline."""
    sample = sample_of(db, series.source)
    totals = estimates(db, series, periods, sample)
    points = [
        point._replace(is_spanned=whole or was_read, is_accounted=whole or (was_read and point.coverage == UNKNOWN))
        for point, whole, was_read in zip(
            map(_with_estimate, _points(periods, series.covers, series.authors), totals),
            is_whole(series, periods, totals),
            series.coverage.comparable([0]),
            strict=True,
        )
    ]
    if method != cusum.NAME:
        uppers, sizes = thresholds.by_ears(series, method), [float(cover.posts or 0) for cover in series.covers]
    else:
        uppers = thresholds.by_cusum(db, series, periods, sample, totals)
        sizes = [one.estimate if one else cover.posts or 0 for one, cover in zip(totals, series.covers, strict=True)]
    return [
        point if upper is None or point.posts is None else point._replace(upper=upper, alarm=size > upper)
        for point, upper, size in zip(points, uppers, sizes, strict=True)
    ]


def _total(counts: PeriodCounts, parts: list[Trend]) -> list[Point]:
    """The threshold is that of the leading source, raised by the other posts, so that those raise no alarm."""
    points = _points(counts.periods, counts.covers, counts.authors)
    for index, lead in enumerate(counts.leads if parts else ()):
        own, point = parts[lead].points[index], points[index]
        if own.estimate is not None:
            sampled = [one for part in parts if (one := part.points[index]).is_estimated]
            unread = sum((one.estimate or 0) - (one.posts or 0) for one in sampled)
            total = Total(point.posts or 0, unread, sum(one.variance for one in sampled))
            points[index] = point = _with_estimate(point, total)
        if own.upper is not None and point.posts is not None:
            others = point.size - own.size if parts[lead].method == cusum.NAME else point.posts - (own.posts or 0)
            points[index] = point._replace(upper=own.upper + others, alarm=own.alarm)
    return points


def _points(periods: Periods, covers: list[Cover], authors: list[int]) -> list[Point]:
    return [
        Point(
            date=periods.label(span),
            span=span,
            posts=posts,
            authors=None if posts is None else distinct,
            coverage=coverage,
            reasons=reasons,
            lower_bound=None if posts is None or coverage == UNKNOWN else coverage != State.COMPLETE,
        )
        for span, (posts, coverage, reasons), distinct in zip(periods.spans, covers, authors, strict=True)
    ]


def _with_estimate(point: Point, total: Total | None) -> Point:
    if total is None or (point.posts is None and not total.variance):
        return point
    if point.posts is None:  # none of its posts is in the sample, and yet it was not left out
        coverage = str(State.LIMITED) if point.coverage == MISSING else point.coverage
        point = point._replace(posts=0, authors=0, coverage=coverage, lower_bound=True)
    low, high = total.interval
    return point._replace(
        estimate=round(total.estimate), estimate_low=floor(low), estimate_high=ceil(high), variance=total.variance
    )
