"""The default outbreak threshold: a cumulative sum (CUSUM) of how far counts lie above a long baseline.

The expected count follows the weekday, and its variance is negative binomial. As in Farrington's method, past
outbreaks are kept out of the baseline, a power of the count removes its skew, and a handful of posts is no alarm.
It is plain Python, since `watch` must not load numpy.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, filterfalse, pairwise
from math import copysign, dist, expm1, hypot, log1p, sqrt
from operator import itemgetter, mul, sub
from statistics import median
from typing import NamedTuple

NAME = "cusum"
LEAST_BASELINE = 7  # periods; a short baseline gives a higher threshold
LEAST_POSTS = 5
ALLOWANCE = 0.9  # standard deviations that a count may lie above the expected one without adding to the sum

_OUTLIER = 5  # robust standard deviations
_WEEK = 7
_CHANCE_CORRELATION = 0.1


class Design(NamedTuple):
    """Describes how the periods of one unit are judged."""

    lags: range  # how many periods back each one of the baseline lies
    limit: float  # of the sum
    day: int = 0  # periods in a day; 0 where weekdays do not matter
    accumulates: bool = True


DESIGNS = {
    # An hour is held against the same hour of earlier days. The hours of a day rise together, so they are not summed.
    "hour": Design(range(3 * 24, 59 * 24, 24), 3.2, day=24, accumulates=False),
    "day": Design(range(3, 59), 2.75, day=1),
    "week": Design(range(3, 55), 2.75),
    "month": Design(range(2, 26), 2.75),
}


class Observed(NamedTuple):
    """Holds the count of one period, with its sampling variance if it is an estimate."""

    posts: float
    variance: float = 0


class _Expectation(NamedTuple):
    """Converts between a count and its standard normal score."""

    mean: float
    variance: float
    freedom: float  # degrees of freedom of the variance
    allowance: float

    def score(self, count: float) -> float:
        power, centre, spread = self._symmetric()
        student = ((count / self.mean) ** power - centre) / spread
        return copysign(sqrt(self.freedom * log1p(student**2 / self.freedom)), student) * self._wallace()

    def count_at(self, score: float) -> float:
        power, centre, spread = self._symmetric()
        student = sqrt(self.freedom * expm1((score / self._wallace()) ** 2 / self.freedom))
        return float(self.mean * (centre + student * spread) ** (1 / power))

    def _symmetric(self) -> tuple[float, float, float]:
        """The power of count ÷ mean that has no skew (2/3 for Poisson, 1/3 for gamma), its centre and its spread."""
        power, relative = (1 + self.mean / self.variance) / 3, self.variance / self.mean**2
        return power, max(0, 1 - power * (1 - power) * relative / 2), power * sqrt(relative)

    def _wallace(self) -> float:
        """The factor in Wallace's approximation, which turns Student's t into a normal score."""
        return (8 * self.freedom + 1) / (8 * self.freedom + 3)


class _History:
    """Holds the counts of a series as columns, since each is looked at again in dozens of baselines."""

    def __init__(self, counts: Sequence[Observed | None], design: Design) -> None:
        self.posts = [one.posts if one else 0 for one in counts]
        self.variances = [one.variance if one else 0 for one in counts]
        self.roots = list(map(sqrt, self.posts))
        self.weekdays = [index // design.day % _WEEK if design.day else 0 for index in range(len(counts))]


def thresholds(
    counts: Sequence[Observed | None],
    unit: str = "day",
    comparable: Callable[[int, Iterable[int]], list[int]] = lambda _now, earlier: list(earlier),
) -> list[float | None]:
    """Gives the count above which each period is an alarm, or None where it has too short a baseline.

    `comparable` picks, by their indexes, those earlier periods that a period may be held against.
    """
    design = DESIGNS[unit]
    history, lags = _History(counts, design), design.lags
    found: list[float | None] = []
    alarms: set[int] = set()
    total = 0.0
    for now, own in enumerate(counts):
        window = range(now - lags.start, max(now - lags.stop, -1), -lags.step)
        earlier = comparable(now, filter(counts.__getitem__, window)) if own else []
        if own is None or len(earlier) < LEAST_BASELINE:
            found.append(None)
            total = 0
            continue
        baseline, highest = _without_outbreaks(history, earlier, alarms)
        expected = _expectation(history, baseline, now)
        needed = design.limit + min(ALLOWANCE, expected.allowance - total)  # one high count is always enough
        upper = max(min(expected.count_at(needed), _ceiling(highest, own)), LEAST_POSTS - 0.5)
        found.append(upper)
        if own.posts > upper:
            alarms.add(now)
        total += expected.score(own.posts) - expected.allowance
        # The sum starts again after an alarm, so that one spike is one alarm.
        total = min(max(total, 0), design.limit) if design.accumulates and now not in alarms else 0
    return found


def _ceiling(highest: float, own: Observed) -> float:
    """A count far above the baseline's highest is an alarm, even where a few uneven periods fit an enormous spread."""
    return max(3 * highest, (sqrt(highest) + 3) ** 2) + 2 * sqrt(own.variance)


def _without_outbreaks(history: _History, earlier: list[int], alarms: set[int]) -> tuple[list[int], float]:
    """Leaves out past alarms and spikes, unless they are so many that they have become the usual level.

    Also gives the highest count that is left.
    """
    calm = list(filterfalse(alarms.__contains__, earlier))
    if len(calm) < max(LEAST_BASELINE, len(earlier) / 2):
        calm = earlier
    roots = sorted(itemgetter(*calm)(history.roots))
    middle = median(roots)
    spread = max(0.5, 1.48 * median([abs(root - middle) for root in roots]))  # 0.5 is that of a Poisson count
    highest = roots[bisect_right(roots, middle + _OUTLIER * spread) - 1]
    return calm if highest == roots[-1] else [index for index in calm if history.roots[index] <= highest], highest**2


def _expectation(history: _History, baseline: list[int], now: int) -> _Expectation:
    """Fits the baseline, which is newest first, and gives what it leads one to expect of the period `now`."""
    pick, size = itemgetter(*baseline), len(baseline)
    counts, weekdays = pick(history.posts), pick(history.weekdays)
    sizes, sums = [0] * _WEEK, [0.0] * _WEEK
    for day, count in zip(weekdays, counts, strict=True):
        sizes[day] += 1
        sums[day] += count
    posts = sum(sums)
    mean = max(posts, 0.5) / size
    shifts = [own / periods - mean if periods else 0 for own, periods in zip(sums, sizes, strict=True)]
    days_seen = _WEEK - sizes.count(0)
    weight = _weekday_weight(counts, mean, _dot(sizes, map(mul, shifts, shifts)), days_seen)
    fitted = [mean + weight * shift for shift in shifts]
    freedom = size - 1 - weight * (days_seen - 1)
    residuals = list(map(sub, counts, itemgetter(*weekdays)(fitted)))
    squares = hypot(*residuals) ** 2
    overdispersion = max(0, squares * size / freedom - posts) / _dot(sizes, map(mul, fitted, fitted))
    today = history.weekdays[now]
    expected = fitted[today]
    # The baseline's spread already holds its own sampling error, so only what this estimate has beyond that is added.
    noise = history.variances[now] / max(history.posts[now], 1) - sum(pick(history.variances)) / max(posts, 1)
    variance = expected * (1 + overdispersion * expected + max(0, noise))
    error_of_fit = (1 - weight) / size + weight / (sizes[today] or 1)
    # Where ordinary swings last for several periods, they would add up to an alarm.
    adjoin = [later - earlier == 1 for later, earlier in pairwise(baseline)]
    lingering = sum(compress(map(mul, residuals, residuals[1:]), adjoin)) / (squares or 1)
    allowance = ALLOWANCE + 2 * max(0, lingering - _CHANCE_CORRELATION)
    return _Expectation(expected, variance * (1 + error_of_fit), freedom, allowance)


def _weekday_weight(counts: Sequence[float], mean: float, between: float, days: int) -> float:
    """How far to trust each weekday's own mean: not at all where weekdays differ no more than by chance.

    `between` is the part of the counts' squares about their mean that lies between the weekdays.
    """
    if days < 2 or len(counts) < 2 * days:
        return 0
    within = dist(counts, [mean] * len(counts)) ** 2 - between
    chance = max(mean, within / (len(counts) - days)) * (days - 1)
    return 1 - chance / between if between > chance else 0


def _dot(weights: Iterable[float], values: Iterable[float]) -> float:
    total: float = sum(map(mul, weights, values))
    return total
