"""How far a word's rate strays from its usual rhythm, and so how wrong a guess about unseen time can be."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ...base.beijing import DAY, HOUR, MINUTE
from .measures import Measure
from .rhythm import Rhythm

# Pages can only be had from the ends of hours, so brief swings cannot be timed. They are taken to be this short.
_FADES_IN = 40 * MINUTE
_FAR = 8 * HOUR  # at this distance the drift shows
_ASSUMED_PAIRS = 4  # what the assumed swings count for beside those that were seen
_MOST_PAIRS, _FEWEST_POSTS = 2000, 20
_JUMP = 2.5  # standard deviations; beyond them a change is a jump at an unknown time, such as a burst

_Pair = tuple[float, float, float, float]  # a squared change, and its terms


class Swings(NamedTuple):
    """Holds two variances of the rate's logarithm. The defaults are wide, and give way to what is seen."""

    brief: float = 0.25**2  # of swings that fade within the hour
    drift: float = 0.4**2 / DAY  # a second, of changes that last

    def jump(self, earlier: Measure, later: Measure, change: float, by_chance: float) -> float:
        """The square of a relative change in level, as far as usual swings and the variance `by_chance` leave it."""
        brief, drift, _ = _terms(earlier, later)
        return max(0, change**2 - _JUMP**2 * (self.brief * brief + self.drift * drift + by_chance))

    def between(self, seconds: float) -> float:
        """The relative variance of a line drawn between two measures whose middles are that far apart."""
        half = max(1, seconds) / _FADES_IN / 2
        return self.brief * (1 / math.tanh(half) - 1 / half) + self.drift * seconds / 12

    def beyond(self, seconds: float) -> float:
        """The relative variance of a level that is carried on for that long past the last measure."""
        return self.brief * (1 + _averaged(seconds)) + self.drift * seconds / 3

    def inside(self, seconds: float) -> float:
        """The relative variance with which the posts of a stretch divide between its parts."""
        return self.brief * min(0.3, _averaged(seconds)) + self.drift * seconds / 12


def learn(measures: Sequence[Measure], rhythm: Rhythm) -> Swings:
    """Fits both variances to the changes between near and between far measures, which must be in order."""
    telling = [measure for measure in measures if measure.posts >= _FEWEST_POSTS]
    starts = [measure.since for measure in telling]
    levels = [math.log(measure.posts / rhythm.share(measure.since, measure.until)) for measure in telling]
    near: list[_Pair] = []
    far: list[_Pair] = []
    for index in range(0, len(telling) - 1, 1 + len(telling) // _MOST_PAIRS):
        beyond = max(index + 2, bisect_left(starts, telling[index].until + _FAR))
        for pairs, other in ((near, index + 1), (far, beyond)):
            if other < len(telling):
                pairs.append(((levels[other] - levels[index]) ** 2, *_terms(telling[index], telling[other])))
    # The rhythm was fitted to these same measures, and has taken up some of their swings.
    widening = len(telling) / max(len(telling) / 2, len(telling) - 24, 1)
    assumed = swings = Swings()
    for _ in range(8):
        brief = _solve(near, swings, widening, 1, assumed.brief * 2, 2)
        swings = Swings(brief, swings.drift)
        swings = Swings(brief, _solve(far, swings, widening, 2, assumed.drift * _FAR, _FAR))
    return swings


def _solve(
    pairs: list[_Pair],
    swings: Swings,
    widening: float,
    term: int,
    prior: float,
    unit: float,
) -> float:
    """The one variance that, given the other, explains the squared changes. Jumps count only up to their limit."""
    explained, size = _ASSUMED_PAIRS * prior, _ASSUMED_PAIRS * unit
    for pair in pairs:
        square, brief, drift, chance = pair
        usual = swings.brief * brief + swings.drift * drift + chance
        explained += min(widening * square, _JUMP**2 * usual) - usual + swings[term - 1] * pair[term]
        size += pair[term]
    return max(explained, _ASSUMED_PAIRS * prior) / size


def _terms(earlier: Measure, later: Measure) -> tuple[float, float, float]:
    """What brief swings, drift and chance add to the variance of a change."""
    first, second, apart = earlier.until - earlier.since, later.until - later.since, later.since - earlier.until
    shared = _at_edge(first) * _at_edge(second) * math.exp(-apart / _FADES_IN)
    brief = _averaged(first) + _averaged(second) - 2 * shared
    return brief, apart + (first + second) / 3, chance(earlier) + chance(later)


def chance(measure: Measure) -> float:
    """The relative variance of a measure, taken as evidence of the rate."""
    return (measure.posts + measure.variance + 1) / (measure.posts + 1) ** 2


def _averaged(seconds: float) -> float:
    """The share of the brief variance that is left in a mean over that long."""
    length = max(1, seconds) / _FADES_IN
    return 2 * (length + math.expm1(-length)) / length**2


def _at_edge(seconds: float) -> float:
    """How closely a mean over that long follows the brief swing at its edge."""
    length = max(1, seconds) / _FADES_IN
    return -math.expm1(-length) / length
