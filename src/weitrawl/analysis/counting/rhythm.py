"""The usual course of a word's day: its busy and quiet hours, and the round minutes in which scheduled posts appear."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ...base.beijing import DAY, HOUR, MINUTE, hour_start, midnight
from ...base.probes import Probe
from .measures import Measure, Paging

_ROUND = 10 * MINUTE
# What is assumed of a round minute until it has been seen: its posts beyond an ordinary minute's, in ordinary minutes,
# as a mean and a standard deviation. One real result file had 0.4 to 0.85 more in three of them.
_UNSEEN = {0: (1.0, 3.0), 10: (0.2, 0.6), 20: (0.2, 0.6), 30: (0.4, 1.2), 40: (0.2, 0.6), 50: (0.2, 0.6)}
_BUSY_HOURS_DIFFER_BY = 0.25  # the scheduled share is seen in quieter hours, and may be another in the full ones
_OPENING = 15 * MINUTE
_MEASURES_TO_LEARN_FROM, _PASSES = 1500, 5
_FEWEST_POSTS = 100  # of a day that can tell its hours apart
_LULL, _UNLUCKY = 60, 3  # times below the day's highest rate; the posts that a quiet stretch may lack by chance
_HOUR_VARIANCE, _BEND_VARIANCE, _OUTLIER = 0.02, 0.04, 0.5  # of logarithms; these only weigh the fit


class Extra(NamedTuple):
    """Gives the scheduled posts of one round minute, in ordinary minutes' worth."""

    minutes: float
    variance: float


class Rhythm:
    """Says which share of a day's posts usually falls in any stretch of time."""

    def __init__(self, hours: Sequence[float] = (1,) * 24, extras: dict[int, Extra] | None = None) -> None:
        self.hours = hours  # the rate at each full hour; it runs straight from one to the next
        self.extras = extras or {minute: Extra(0, 0) for minute in range(0, 60, 10)}
        minutes = [1 + (self.extras[minute].minutes if minute in self.extras else 0) for minute in range(60)]
        rates = [
            (hours[hour] + (hours[(hour + 1) % 24] - hours[hour]) * (minute + 0.5) / 60) * factor
            for hour in range(24)
            for minute, factor in enumerate(minutes)
        ]
        total = sum(rates)
        self._rates = [rate / total for rate in rates]
        self._before = [0, *accumulate(self._rates)]
        self._midnight = midnight(0)
        self.clock = lru_cache(64)(self._clock)  # neighbouring stretches share their ends

    def _clock(self, moment: float) -> float:
        """The time in days, on a clock that runs fast when much is posted and slowly when little is."""
        day, second = divmod(moment - self._midnight, DAY)
        minute = int(second // MINUTE)
        return day + self._before[minute] + self._rates[minute] * (second % MINUTE) / MINUTE

    def share(self, since: float, until: float) -> float:
        """The stretch's usual posts, as a share of a day's."""
        return self.clock(until) - self.clock(since)

    def ordinary_minute(self, moment: int) -> float:
        """The share of the minute at that time, without its scheduled posts."""
        minute = (moment - self._midnight) % DAY // MINUTE
        extra = self.extras.get(minute % 60)
        return self._rates[minute] / (1 + extra.minutes if extra else 1)

    @property
    def scheduled_share(self) -> float:
        """The share of all posts that the round minutes hold beyond ordinary ones."""
        extra = sum(extra.minutes for extra in self.extras.values())
        return extra / (60 + extra)

    @property
    def relative_variance(self) -> float:
        """The doubt about scheduled posts, which all unseen stretches have in common."""
        seen = sum(extra.variance for extra in self.extras.values())
        return (seen + (_BUSY_HOURS_DIFFER_BY * self.extras[0].minutes) ** 2) / 60**2


def learn(measures: Sequence[Measure], paging: Paging, whole_hours: Iterable[Sequence[int]]) -> Rhythm:
    """Fits a rhythm. `whole_hours` has the times of the posts in each hour that was read in full."""
    days: defaultdict[int, list[Measure]] = defaultdict(list)
    for measure in measures:
        if measure.until - measure.since <= DAY // 2:
            days[midnight((measure.since + measure.until) // 2)].append(measure)
    usual = map(_without_lulls, days.values())
    telling = [day for day in usual if len(day) > 1 and sum(measure.posts for measure in day) >= _FEWEST_POSTS]
    telling = telling[:: 1 + sum(map(len, telling)) // _MEASURES_TO_LEARN_FROM]
    rhythm, in_whole_hours = Rhythm(), list(_seen_in_whole_hours(whole_hours))
    for _ in range(2):  # each of the two parts is fitted with the other's help
        rhythm = Rhythm(_learn_hours(telling, rhythm), rhythm.extras)
        sightings = [in_whole_hours, list(_seen_on_pages(paging, rhythm)), list(_seen_by_position(paging, rhythm))]
        rhythm = Rhythm(rhythm.hours, {minute: _extra(minute, sightings) for minute in rhythm.extras})
    return Rhythm(_learn_hours(telling, rhythm), rhythm.extras)


def is_opening(probe: Probe, paging: Paging) -> bool:
    """Whether the page lies early in a counted hour, so that its position tells what the first minute held."""
    since, until = probe.window
    is_early = until - since == HOUR and 1 < probe.page < probe.last_page and probe.middle - since < _OPENING
    return is_early and paging.is_counted(probe)


def _without_lulls(day: list[Measure]) -> list[Measure]:
    """Leaves out what is far quieter than any night: the time before a wave or after it, which is no habit."""
    least = max(one.posts / (one.until - one.since) for one in day) / _LULL
    return [one for one in day if one.posts + _UNLUCKY >= least * (one.until - one.since)]


def _learn_hours(days: list[list[Measure]], start: Rhythm) -> list[float]:
    """Moves each hour's rate towards what its measures say against the rest of their day, a step at a time."""
    hours, flat = list(start.hours), Rhythm(extras=start.extras)
    prepared = [[(_trust(one), one.posts + 0.5, _loads(one, flat)) for one in day] for day in days]
    for _ in range(_PASSES):
        bends = [math.log(hours[hour - 1] * hours[(hour + 1) % 24] / hours[hour] ** 2) / 2 for hour in range(24)]
        pulls, weights = [bend / _BEND_VARIANCE for bend in bends], [2 / _BEND_VARIANCE] * 24
        for day in prepared:
            judged, weighted, trusted = [], 0.0, 0.0
            for trust, posts, loads in day:
                usual = 0.0
                for hour, load in loads:
                    usual += load * hours[hour]
                level = math.log(posts / usual)
                judged.append((level, trust / usual, loads))
                weighted, trusted = weighted + trust * level, trusted + trust
            for level, weight, loads in judged:
                off = level - weighted / trusted
                if abs(off) > _OUTLIER:  # a burst is no habit
                    off = math.copysign(_OUTLIER, off)
                for hour, load in loads:
                    part = weight * load * hours[hour]
                    pulls[hour] += part * off
                    weights[hour] += part
        hours = [rate * math.exp(pull / weight) for rate, pull, weight in zip(hours, pulls, weights, strict=True)]
    return hours


def _trust(measure: Measure) -> float:
    return 1 / (1 / (measure.posts + 1) + _HOUR_VARIANCE)


def _loads(measure: Measure, flat: Rhythm) -> list[tuple[int, float]]:
    """How much the rate at each full hour adds to the measure."""
    loads: defaultdict[int, float] = defaultdict(float)
    for start in range(hour_start(measure.since), measure.until, HOUR):
        since, until = max(start, measure.since), min(start + HOUR, measure.until)
        share, late = flat.share(since, until), ((since + until) / 2 - start) / HOUR
        hour = (start - midnight(start)) // HOUR
        loads[hour] += share * (1 - late)
        loads[(hour + 1) % 24] += share * late
    return list(loads.items())


class _Sighting(NamedTuple):
    """One look at a round minute."""

    minute: int
    excess: float  # posts beyond the ordinary ones
    ordinary: float  # the posts that were to be expected in what was seen of that minute
    variance: float  # by chance alone


def _seen_in_whole_hours(hours: Iterable[Sequence[int]]) -> Iterator[_Sighting]:
    for times in hours:
        counts = Counter(moment % HOUR // MINUTE for moment in times if moment % _ROUND < MINUTE)
        ordinary = (len(times) - counts.total()) / 54
        for minute in range(0, 60, 10):
            yield _Sighting(minute, counts[minute] - ordinary, ordinary, max(counts[minute], ordinary))


def _seen_on_pages(paging: Paging, rhythm: Rhythm) -> Iterator[_Sighting]:
    """Where a page happens to run through a round minute, its posts there against the rate of the pages before it."""
    for probe in paging.pages:
        newest, oldest = probe.times[0], probe.times[-1]
        starts = range(newest - newest % _ROUND, oldest - MINUTE, -_ROUND)
        if not 0 < len(starts) <= 6 or not 2 < probe.page < probe.last_page or is_opening(probe, paging):
            continue
        before = paging.position(probe)
        level = before.posts / rhythm.share(before.since, before.until)
        for start in starts:
            seconds = min(newest + 0.5, start + MINUTE) - max(oldest + 0.5, start)
            ordinary = level * rhythm.ordinary_minute(start) * seconds / MINUTE
            # The newest post only opens the page's stretch of time.
            posts = sum(start <= moment < start + MINUTE for moment in probe.times[1:]) * probe.hits / len(probe.times)
            yield _Sighting(start % HOUR // MINUTE, posts - ordinary, ordinary, 2 * max(posts, ordinary))


def _seen_by_position(paging: Paging, rhythm: Rhythm) -> Iterator[_Sighting]:
    """What the pager leaves for the first minutes of an hour, against the rate of the rest of it."""
    openings = [probe for probe in paging.pages if is_opening(probe, paging)]
    # A page that lies inside the first minute misses a part of it, and only serves to aim the next ones.
    past_it = [probe for probe in openings if probe.middle - probe.window.since >= MINUTE]
    for probe in past_it if len(past_it) > 2 else openings:
        since, whole, rest = probe.window.since, paging.total(probe), paging.position(probe)
        level = rest.posts / rhythm.share(rest.since, rest.until)
        first = level * rhythm.ordinary_minute(since)
        ordinary = level * rhythm.share(since + MINUTE, max(since + MINUTE, rest.since)) + first
        posts = whole.posts - rest.posts
        yield _Sighting(0, posts - ordinary, first, posts + whole.variance - rest.variance)


def _extra(minute: int, kinds: list[list[_Sighting]]) -> Extra:
    """Joins the assumption and each kind of sighting, each by its precision."""
    mean, deviation = _UNSEEN[minute]
    weight, weighted = 1 / deviation**2, mean / deviation**2
    for kind in kinds:
        sightings = [sighting for sighting in kind if sighting.minute == minute]
        if (ordinary := sum(sighting.ordinary for sighting in sightings)) >= 1:
            found = sum(sighting.excess for sighting in sightings) / ordinary
            scatter = sum((sighting.excess - found * sighting.ordinary) ** 2 for sighting in sightings)
            precision = ordinary**2 / max(scatter, sum(sighting.variance for sighting in sightings))
            weight, weighted = weight + precision, weighted + precision * found
    return Extra(max(-0.5, weighted / weight), 1 / weight)
