"""The estimated number of a word's posts in any stretch of time."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.beijing import DAY, HOUR, hour_start, midnight
from ...base.probes import Probe
from ...base.spans import BEGINNING, FOREVER, Span
from . import rhythm, swings
from .measures import Measure, Paging

_EDGE_POSTS = 30  # the level at the edge of a gap is taken from at least so many posts, where they are known
_SHALLOW = 8  # a page this many times shallower than the deepest says little beside a deep one
_HABIT = 7  # days with overflowing hours; on fewer, those hours are bursts and tell nothing of the usual day
_SHORT_BY = 1.5  # a missing page speaks against an estimate of so many times the posts up to that page
_JUMP_VARIANCE = 1 / 6  # of a jump at an unknown time; 1/12 if it stayed, but a burst also fades unseen


@dataclass
class Evidence:
    """Gathers what is known of one word."""

    probes: Sequence[Probe] = ()
    read: list[tuple[Span, Sequence[int]]] = field(default_factory=list)  # read in full, with its hits' times in order
    overflowing: Sequence[Span] = ()  # the early parts of hours whose late part filled the list


class Amount(NamedTuple):
    """An estimated number of posts."""

    posts: float = 0
    own_variance: float = 0  # what more pages of that time would lessen
    shared_variance: float = 0  # from what was learnt or assumed of the word as a whole

    @property
    def variance(self) -> float:
        """The whole variance."""
        return self.own_variance + self.shared_variance


class Segment(NamedTuple):
    """A measured stretch, or a gap between two. A word's segments cover all time, and do not overlap."""

    since: int
    until: int
    is_measured: bool
    level: float  # posts a day at `since`
    slope: float  # its change in a day of the rhythm's clock
    relative_variance: float  # of the segment's total
    relative_spread: float  # of how that total divides between its parts


class Volume:
    """Estimates a word's posts: what was measured counts as it is, and each gap is bridged from its two sides."""

    def __init__(self, evidence: Evidence) -> None:
        self.probes, self.paging = evidence.probes, Paging(evidence.probes)
        self._rests_on_pages = bool(evidence.probes)
        hours = [hour for span, times in evidence.read for hour in _by_hour(span, times)]
        read = [Measure(*span, len(times), 0) for span, times in hours]
        probed = _without_shallow(self.paging.measures(evidence.probes), self.paging)
        whole_hours = (times for span, times in hours if times and span.until - span.since == HOUR)
        overflow_ends = {span.until for span in evidence.overflowing}
        is_habit = len(set(map(midnight, overflow_ends))) >= _HABIT
        usual = [measure for measure in read if is_habit or measure.since not in overflow_ends]
        self.rhythm = rhythm.learn([*usual, *probed], self.paging, whole_hours)
        self.contradicted: set[Span] = set()  # windows that hold far more than their pager said
        self.measures = self._side_by_side(read, probed)
        self.swings = swings.learn(self.measures, self.rhythm)
        self.segments = list(self._segments(overflow_ends))
        self._ends = [segment.until for segment in self.segments]
        self.short_windows = [  # they lack a page that the estimate expects
            probe.window
            for probe in self.paging.missing_pages(evidence.probes)
            if self.posts(probe.window) > _SHORT_BY * probe.page * self.paging.per_page
        ]
        self._doubt(self.short_windows)

    def touching(self, span: Span) -> list[Segment]:
        """The segments that overlap the span, oldest first. There are none until something has been measured."""
        return self.segments[bisect_right(self._ends, span.since) : bisect_left(self._ends, span.until) + 1]

    def posts(self, span: Span) -> float:
        """The estimate alone."""
        return sum(self._posts(segment, *span) for segment in self.touching(span))

    def amount(self, *spans: Span) -> Amount:
        """The estimate for these spans together, which must not overlap, with its variance."""
        total = unseen = variance = seconds = 0.0
        for span in spans:
            seconds += span.until - span.since
            for segment in self.touching(span):
                posts = self._posts(segment, *span)
                total, unseen = total + posts, unseen + (0 if segment.is_measured else posts)
                variance += self._variance(segment, span, posts)
        paging = self.paging
        shared = unseen**2 * (self.rhythm.relative_variance + self.swings.brief / max(1, len(self.measures)))
        if self._rests_on_pages:
            shared += total**2 * (paging.relative_variance + paging.relative_day_variance / max(1, seconds / DAY))
        return Amount(total, variance, shared)

    def _doubt(self, windows: list[Span]) -> None:
        """Lets the gaps that reach into these windows be empty, as far as the interval goes."""
        doubted = {segment for window in windows for segment in self.touching(window) if not segment.is_measured}
        for segment in doubted:
            self.segments[bisect_left(self._ends, segment.until)] = segment._replace(
                relative_variance=segment.relative_variance + 1
            )

    def _posts(self, segment: Segment, since: int, until: int) -> float:
        clock = self.rhythm.clock
        first, last = clock(max(since, segment.since)), clock(min(until, segment.until))
        rise = segment.slope and segment.slope * ((first + last) / 2 - clock(segment.since))
        return (last - first) * (segment.level + rise)

    def _variance(self, segment: Segment, span: Span, posts: float) -> float:
        if segment.since == BEGINNING or segment.until == FOREVER:
            away = segment.until - span.since if segment.since == BEGINNING else span.until - segment.since
            return posts + (posts + 1) ** 2 * (segment.relative_variance + self.swings.beyond(2 * away))
        variance = (posts + (not segment.is_measured)) ** 2 * segment.relative_variance
        if span.since > segment.since or span.until < segment.until:
            whole = self._posts(segment, segment.since, segment.until)
            variance += posts * (whole - posts) * (segment.relative_spread + (segment.is_measured and 1 / (whole + 1)))
        return variance + (0 if segment.is_measured else posts)

    def _side_by_side(self, read: list[Measure], probed: list[Measure]) -> list[Measure]:
        """Cuts overlapping measures apart: a longer one keeps what is left of it beside the shorter ones."""
        placed = sorted(read)
        for measure in sorted(probed, key=lambda measure: measure.until - measure.since):
            first = bisect_right(placed, measure.since, key=lambda other: other.until)
            end = bisect_left(placed, measure.until, key=lambda other: other.since)
            inner = placed[first:end]
            placed[first:end] = sorted([*inner, *self._rest(measure, inner)]) if inner else [measure]
        return placed

    def _rest(self, measure: Measure, inner: list[Measure]) -> list[Measure]:
        share, posts, variance = self.rhythm.share, measure.posts, measure.variance
        for other in inner:
            part = share(max(other.since, measure.since), min(other.until, measure.until)) / share(*other[:2])
            posts -= part * other.posts
            variance += max(0, part * (1 - part)) * (other.posts + swings.Swings().brief * other.posts**2 / 4)
        if -posts > measure.posts / 2 + 3 * self.paging.per_page:
            self.contradicted.add(Span(*measure[:2]))
            return []
        free = Span(*measure[:2]).without(Span(*other[:2]) for other in inner)
        whole = sum(share(*span) for span in free)
        # A remnant that is small beside its own doubt would only mislead the gap next to it, unless it shows a lull.
        if posts < 0 or (variance > posts**2 / 9 and posts < measure.posts / 2):
            posts = max(0, posts)
            if posts + 3 * math.sqrt(variance) >= whole * self._level(measure) / 2:
                return []
        parts = [(span, share(*span) / whole) for span in free]
        return [Measure(*span, posts * part, part * (variance + (1 - part) * posts)) for span, part in parts]

    def _segments(self, overflow_ends: set[int]) -> Iterator[Segment]:
        measures = self.measures
        for index, measure in enumerate(measures):
            if index == 0:
                edge = self._edge(index, 1)
                yield Segment(BEGINNING, measure.since, False, self._level(edge), 0, swings.chance(edge), 0)
            elif measures[index - 1].until < measure.since:
                overflows = measure.since in overflow_ends
                yield self._gap(self._edge(index - 1, -1), measure if overflows else self._edge(index, 1), overflows)
            relative_variance = measure.variance / max(1, measure.posts) ** 2
            spread = self.swings.inside(measure.until - measure.since)
            yield Segment(measure.since, measure.until, True, self._level(measure), 0, relative_variance, spread)
        if measures:
            edge = self._edge(len(measures) - 1, -1)
            yield Segment(edge.until, FOREVER, False, self._level(edge), 0, swings.chance(edge), 0)

    def _gap(self, earlier: Measure, later: Measure, overflows: bool) -> Segment:
        clock, since, until = self.rhythm.clock, earlier.until, later.since
        first, last = self._level(earlier), self._level(later)
        apart = (later.since + later.until - earlier.since - earlier.until) / 2
        usual, spread = self.swings.between(apart), self.swings.inside(until - since)
        if overflows and until - since < HOUR:  # the hour's own rate; it may have set in at any unseen minute
            jump = self._jump(earlier, later, max(last, 1))
            variance = usual + self.swings.brief + swings.chance(later) + min(1, jump) / 3
            return Segment(since, until, False, last, 0, variance, spread)
        start, end = (clock(earlier.since) + clock(since)) / 2, (clock(until) + clock(later.until)) / 2
        slope, mean = (last - first) / (end - start), max(1, first + last) / 2
        jump = _JUMP_VARIANCE * self._jump(earlier, later, mean)
        chance = (swings.chance(earlier) * first**2 + swings.chance(later) * last**2) / mean**2 / 2
        level = first + slope * (clock(since) - start)
        return Segment(since, until, False, level, slope, usual + chance + jump, spread + jump)

    def _jump(self, earlier: Measure, later: Measure, level: float) -> float:
        """The square of the change between two measures, relative to `level`, that swings and chance do not explain."""
        # In posts a day, not as a share of each side's own level, which would excuse any rise from next to nothing.
        noise = self._level_variance(earlier) + self._level_variance(later)
        return self.swings.jump(earlier, later, (self._level(later) - self._level(earlier)) / level, noise / level**2)

    def _edge(self, index: int, step: int) -> Measure:
        """The measure at `index`, joined with those that adjoin it in that direction until it holds enough posts."""
        edge = self.measures[index]
        while edge.posts < _EDGE_POSTS and edge.until - edge.since < DAY and 0 <= index + step < len(self.measures):
            index += step
            other = self.measures[index]
            if other.since != edge.until and other.until != edge.since:
                break
            since, until = min(edge.since, other.since), max(edge.until, other.until)
            edge = Measure(since, until, edge.posts + other.posts, edge.variance + other.variance)
        return edge

    def _level(self, measure: Measure) -> float:
        return measure.posts / self.rhythm.share(measure.since, measure.until)

    def _level_variance(self, measure: Measure) -> float:
        return (measure.posts + measure.variance + 1) / self.rhythm.share(measure.since, measure.until) ** 2


def _by_hour(span: Span, times: Sequence[int]) -> Iterator[tuple[Span, Sequence[int]]]:
    for start in range(hour_start(span.since), span.until, HOUR):
        part = Span(start, start + HOUR).within(span)
        yield part, times[bisect_left(times, part.since) : bisect_left(times, part.until)]


def _without_shallow(measures: list[Measure], paging: Paging) -> list[Measure]:
    """Leaves out the positions of early pages wherever something better is known within a day."""
    least = paging.deepest * paging.per_page / _SHALLOW
    shallow = [measure for measure in measures if measure.posts < least and measure.since % HOUR]
    better = [measure for measure in measures if measure.posts >= least or not measure.since % HOUR]
    ends = sorted(measure.until for measure in better)
    lonely = [one for one in shallow if bisect_left(ends, one.until - DAY) == bisect_right(ends, one.until + DAY)]
    return better + lonely
