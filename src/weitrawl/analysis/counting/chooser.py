"""Which pages of one word's search would tell the most."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...base.beijing import DAY, HOUR, MINUTE, WEIBO_LAUNCH, hour_ceiling, hour_start, midnight
from ...base.probes import Ask, Probe
from ...base.spans import Span
from .rhythm import is_opening
from .volume import Volume

MARGIN = 0.8  # of a budget: reading in full takes some requests more than there are pages
_FIRST_LOOK = 7  # days for each of the first requests
_COUNTABLE = 0.7  # of the cap: a window that is expected to stay below it is counted by its pager
_OPENINGS_SHARE, _OPENINGS_GOAL = 0.06, 0.006  # of the budget; of the estimate, as a standard error
_SIZING_WINDOWS = 4
_FIRST_OF_ALL = 2  # a gain above any other


class Candidate(NamedTuple):
    """Proposes a page."""

    gain: float  # by how much it should lower its day's relative standard error
    ask: Ask


class Chooser:
    """Finds the pages that are worth asking for one word, in the spans that are to be estimated."""

    def __init__(self, volume: Volume, spans: Sequence[Span], a_day: float = 0) -> None:
        self.volume, self.spans, self.a_day = volume, spans, a_day
        self.paging = volume.paging
        self.days = [day for span in spans for day in _days(span)]
        self.probes = [probe for probe in volume.probes if self._wants(probe.window.until - 1)]
        self.rng = Random(len(volume.probes))
        self.asked = {Ask(probe.window, probe.page) for probe in self.probes}
        self.windows = {probe.window: probe for probe in self.probes if probe.times or probe.page == 1}
        self.misses = Counter(probe.window.until for probe in self.probes if not probe.page < probe.last_page)
        self.depths: dict[int, int] = {}  # for each end of a window, the deepest page that was asked for
        for probe in self.probes:
            if probe.page < probe.last_page:
                self.depths[probe.window.until] = max(probe.page, self.depths.get(probe.window.until, 0))

    def pages_in(self, span: Span, deviations: float = 0) -> float:
        """The pages that the span should fill, or so many standard errors more."""
        if not self.volume.segments:
            return math.inf
        amount = self.volume.amount(span)
        error = min(2, math.sqrt(amount.variance) / (amount.posts + 1))
        return amount.posts * math.exp(deviations * error) / self.paging.per_page

    @property
    def is_surveyed(self) -> bool:
        """Tells whether enough has been seen that no great burst is likely to hide in the spans."""
        if all(map(self.paging.is_counted, self.windows.values())):
            return True
        return len(self.probes) > len(self.days) and not any(self._overfull_windows())

    def first_looks(self) -> list[Ask]:
        """The first page of each week, which shows the size of a page, the cap, and where the word is quiet."""
        step = DAY * max(_FIRST_LOOK, math.ceil(3 / self.a_day))
        looked = {probe.window.until for probe in self.probes}
        asks = []
        for span in map(_whole_hours, self.spans):
            edges = sorted({span.since, *range(midnight(span.since) + step, span.until - DAY, step), span.until})
            for since, until in pairwise(edges):
                if looked.isdisjoint(range(until, since, -HOUR)):
                    asks.append(Ask(Span(since, until), 1))
        return coarse_first(asks)

    def cheap_spans(self) -> Iterator[tuple[Span, float]]:
        """The counted windows that their own budget would pay for in full, with their pages."""
        taken: list[Span] = []
        for window, probe in sorted(self.windows.items(), key=lambda item: item[0].since - item[0].until):
            days = (window.until - window.since) / DAY
            is_cheap = self.paging.is_counted(probe) and probe.last_page <= MARGIN * self.a_day * max(1, days)
            if is_cheap and window not in self.volume.contradicted:
                for span in self.spans:
                    part = span.within(window)
                    if part.since < part.until and (days >= 1 or part == span):
                        for rest in part.without(taken):
                            taken.append(rest)
                            yield rest, max(1, probe.last_page)

    def candidates(self, good_enough: float) -> Iterator[Candidate]:
        """The best next page for each part of each day that is still in doubt."""
        if not self.volume.segments:
            return
        yield from self._overfull_windows()
        yield from self._openings()
        recounts = self._recounts()
        yield from (Candidate(_FIRST_OF_ALL, ask) for ask in recounts)
        for day in self.days:
            if any(ask.window.since < day.until and day.since < ask.window.until for ask in recounts):
                continue  # pages that are chosen by its estimate would be missing too
            amount = self.volume.amount(day)
            if (error := math.sqrt(amount.own_variance)) <= good_enough * amount.posts:
                continue
            whole = _whole_hours(day)
            if ask := self._count(whole):
                yield Candidate(error / (amount.posts + 1), ask)
                continue
            for segment in self.volume.touching(day):
                part = Span(segment.since, segment.until).within(whole)
                if segment.is_measured and segment.until - segment.since < DAY // 2:
                    continue
                if hour_start(part.until) > part.since and (found := self._best_in(part, segment.since)):
                    ask, seen = found
                    lessened = self.volume.amount(part).own_variance * (1 - (1 - min(1, seen)) ** 2 / 2)
                    gain = error - math.sqrt(max(0, amount.own_variance - lessened))
                    yield Candidate(gain / (amount.posts + 1), ask)

    def at_random(self, pages: int) -> list[Ask]:
        """Further pages for the sample: an hour by its number of posts, then any of its pages within reach."""
        hours = [Span(at, at + HOUR) for span in self.spans for at in range(*_whole_hours(span), HOUR)]
        sizes = [self.volume.posts(hour) / self.paging.per_page for hour in hours]
        taken = {(probe.window.until, probe.page) for probe in self.probes}
        asks = []
        for index in self.rng.choices(range(len(hours)), sizes, k=3 * pages) if sum(sizes) else ():
            until = hours[index].until
            page = self.rng.randint(1, max(1, min(self.paging.deepest, round(sizes[index]))))
            if (until, page) not in taken:
                taken.add((until, page))
                asks.append(Ask(self._wide_window(until), page))
        return asks[:pages]

    def for_sizing(self, most: int) -> list[Ask]:
        """Pages that tell the size of the spans as a whole: a few wide windows, and then where the doubt is largest."""
        whole = _whole_hours(Span(self.spans[0].since, self.spans[-1].until))
        if len(self.probes) <= 1 and not any(map(self.paging.is_counted, self.probes)):
            hours = (whole.until - whole.since) // HOUR
            count = _SIZING_WINDOWS if hours > _FIRST_LOOK * 24 else 2
            edges = sorted({whole.since + HOUR * (hours * part // count) for part in range(count + 1)})
            return [ask for window in pairwise(edges) if (ask := Ask(Span(*window), 1)) not in self.asked]
        deeper = {
            window.until: Ask(window, min(self.paging.deepest, probe.last_page - 1))
            for window, probe in self.windows.items()
            if probe.last_page > 5 and not self.paging.is_counted(probe) and self.depths.get(window.until, 0) < 5
        }
        if asks := [ask for ask in deeper.values() if ask not in self.asked]:
            return asks
        gaps = (segment for segment in self.volume.touching(whole) if not segment.is_measured)
        parts = [Span(gap.since, gap.until).within(whole) for gap in gaps]
        parts.sort(key=lambda part: -self.volume.amount(part).own_variance)
        found = (self._best_in(part, part.since, at_any_hour=False) for part in parts[:_SIZING_WINDOWS])
        return [best[0] for best in found if best][: max(0, most - len(self.probes))]

    def _wants(self, moment: int) -> bool:
        return any(span.since <= moment < hour_ceiling(span.until) for span in self.spans)

    def _best_in(self, part: Span, free_since: int, *, at_any_hour: bool = True) -> tuple[Ask, float] | None:
        """A page for this part of a day, and the share of the part that it should measure."""
        volume, per_page = self.volume, self.paging.per_page
        posts, inner = volume.posts(part) + 1, Span(hour_ceiling(part.since), hour_start(part.until))
        if inner.since < inner.until and (ask := self._count(inner)):
            return ask, volume.posts(inner) / posts
        reach = self.paging.deepest * per_page
        ends = range(hour_start(part.since) + HOUR, inner.until + 1, HOUR)
        if not (free := [end for end in ends if self.depths.get(end, 0) < 5 and self.misses[end] < 2]):
            return None
        if posts < (1 + _COUNTABLE) * reach:  # what is left can then be counted
            until = free[-1]
        elif at_any_hour and part.until - part.since > 20 * HOUR:  # so that the course of a day is learnt
            until = self.rng.choice(free)
        else:
            aim = (posts + reach) / 2 + self.rng.uniform(-0.12, 0.12) * posts
            until = min(free, key=lambda end: abs(volume.posts(Span(part.since, end)) - aim))
        room = volume.posts(Span(max(free_since, until - 7 * DAY), until))
        page = max(1, min(self.paging.deepest, math.ceil(room / per_page)) >> self.misses[until])
        ask = Ask(self._wide_window(until), page)
        if page <= self.depths.get(until, 0) or ask in self.asked:
            return None
        return ask, min(page * per_page, volume.posts(Span(part.since, until))) / posts

    def _count(self, window: Span) -> Ask | None:
        """Any page that the window surely has, if its pager should show them all."""
        if window in self.windows or self.pages_in(window) > _COUNTABLE * self.paging.deepest:
            return None
        surely = 1 if self.misses[window.until] else 0.8 * self.pages_in(window, -2.5)
        return Ask(window, self.rng.randint(1, max(1, int(surely))))

    def _wide_window(self, until: int) -> Span:
        """Wide enough to be capped, so that every page up to the cap is there."""
        since = until - DAY
        while (
            until - since < 16 * DAY
            and self.volume.posts(Span(since, until)) < 3 * self.paging.deepest * self.paging.per_page
        ):
            since -= until - since
        return Span(max(since, WEIBO_LAUNCH), until)

    def _overfull_windows(self) -> Iterator[Candidate]:
        """A window that is capped against expectation holds a burst, which its deepest page finds."""
        for window, probe in self.windows.items():
            page = min(self.paging.deepest, probe.last_page - 1)
            if page > self.depths.get(window.until, 0) + 5 and not self.paging.is_counted(probe):
                is_surprising = self.volume.posts(window) < probe.last_page * self.paging.per_page
                if is_surprising and Ask(window, page) not in self.asked:
                    yield Candidate(1, Ask(window, page))

    def _recounts(self) -> list[Ask]:
        """The first page of windows that are shorter than was thought, whose pager tells by how much. None overlap."""
        asks: list[Ask] = []
        for window in sorted(self.volume.short_windows, key=lambda window: -window.until):
            is_free = not asks or window.until <= asks[-1].window.since
            if is_free and self._wants(window.until - 1) and Ask(window, 1) not in self.asked:
                asks.append(Ask(window, 1))
        return asks

    def _openings(self) -> Iterator[Candidate]:
        """The start of some quieter hours, for the scheduled posts that the end of an hour never shows."""
        volume, paging, extra = self.volume, self.paging, self.volume.rhythm.extras[0]
        opened = {probe.window for probe in paging.pages if is_opening(probe, paging)}
        unseen = sum(volume.amount(span).shared_variance for span in self.spans)
        if len(self.probes) < 3 * len(self.days) or not unseen or math.sqrt(extra.variance) / 60 < _OPENINGS_GOAL:
            return
        hours = [probe for window, probe in self.windows.items() if window.until - window.since == HOUR]
        room = math.floor(_OPENINGS_SHARE * self.a_day * len(self.days) / 2 + 0.75) - len(opened)
        room = min(room, 2 + len(opened), 8)  # the first ones tell where to aim
        for probe in hours:
            if room > 0 and probe.window not in opened and (ask := self._opening_of(probe)):
                room -= 1
                yield Candidate(1, ask)
        for day in self.rng.sample(self.days, min(len(self.days), max(0, room))):
            starts = range(hour_ceiling(day.since), hour_start(day.until), HOUR)
            sizes = {Span(at, at + HOUR): volume.posts(Span(at, at + HOUR)) / paging.per_page for at in starts}
            fitting = [hour for hour, pages in sizes.items() if 8 < pages < _COUNTABLE * paging.deepest]
            if fitting and (ask := self._count(max(fitting, key=sizes.__getitem__))):
                yield Candidate(1, ask)

    def _opening_of(self, probe: Probe) -> Ask | None:
        """The page of a counted hour that should lie just past its scheduled posts."""
        if (
            probe.last_page < 8
            or not self.paging.is_counted(probe)
            or any(ask.window == probe.window and ask.page > 0.75 * probe.last_page for ask in self.asked)
        ):
            return None
        since, share = probe.window.since, self.volume.rhythm.share
        early = (share(since, since + MINUTE) / 2 + share(since, since + 3 * MINUTE)) / share(*probe.window)
        return Ask(probe.window, probe.last_page - math.ceil(early * probe.last_page))


def _days(span: Span) -> list[Span]:
    return [Span(start, start + DAY).within(span) for start in range(midnight(span.since), span.until, DAY)]


def _whole_hours(span: Span) -> Span:
    return Span(hour_start(span.since), hour_ceiling(span.until))


def coarse_first(asks: list[Ask]) -> list[Ask]:
    """In an order of which any beginning is spread over the whole period."""
    ordered = enumerate(sorted(asks, key=lambda ask: ask.window.until))
    return [ask for _, ask in sorted(ordered, key=lambda item: f"{item[0]:032b}"[::-1])]
