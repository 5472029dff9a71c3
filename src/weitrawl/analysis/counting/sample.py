"""Carrying any finding from the posts that were read to all posts, through their weights."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from typing import NamedTuple

from ...base import query
from ...base.spans import Span
from ...store.collecting import jobs
from ...store.database import Connection
from ...store.queries import samples
from ..matching.word_finder import Finder
from .intervals import interval
from .word_sample import Hits, WordSample, clipped, common, merged, without

_PRIOR_POSTS = 10  # how much a period's scatter leans on that of the whole sample
_ENOUGH_PAGES = 8  # with fewer, a period cannot tell how alike the posts of a page are


class Total(NamedTuple):
    """States a sum over all posts, read or not. Where every post was read, it is exact and has no variance."""

    held: float  # over the posts that the study holds
    unread: float = 0  # what the others are estimated to add
    variance: float = 0

    @property
    def estimate(self) -> float:
        """The sum over all posts."""
        return self.held + self.unread

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval, for values that are not negative. It never reaches below what is held."""
        low, high = interval(self.estimate, self.variance) if self.variance else (self.estimate, self.estimate)
        return max(low, self.held), high


_NOTHING = Total(0)


class _Share(NamedTuple):
    """The weighted mean of a value over some hits, with two views of its variance."""

    mean: float
    size: float  # what the hits are worth, given their unequal weights
    scatter: float  # of single values
    by_pages: float  # the variance of the mean, from how the pages differ
    pages: int


class Sample:
    """Represents the search hits in some lists as a weighted sample of all the posts that those searches match.

    Lists of other kinds, and searches that were read in full, add nothing: their posts stand for themselves.
    """

    def __init__(self, db: Connection, list_ids: Iterable[int]) -> None:
        self._db = db
        self._searches = [WordSample(db, one) for one in list_ids if jobs.listing(db, one).kind == "search"]
        self.words = [word for word in self._searches if word.unread and word.volume.segments]
        self.spans = merged(span for word in self.words for span in word.spans)  # elsewhere every weight is 1

    def __bool__(self) -> bool:
        """Whether anything is estimated."""
        return bool(self.words)

    def accounted_for(self, list_id: int) -> list[Span]:
        """Gives the time in which one of the searches was read in full or can be estimated."""
        found = (search for search in self._searches if search.list_id == list_id)
        return [span for one in found for span in (*one.read, *(one.unread if one in self.words else ()))]

    def weights(self) -> dict[str, float]:
        """Gives, by id, how many posts each hit stands for. A post that is not listed stands for itself."""
        weights: defaultdict[str, float] = defaultdict(float)
        for word in self.words:
            parts = self._parts[word.list_id]
            for post_id, weight in zip(word.hits.ids, word.hits.weights, strict=True):
                if part := parts.get(post_id, 1):
                    weights[post_id] += weight * part
        return dict(weights)

    def totals(self, values: Iterable[tuple[str, int, float]], periods: Sequence[Span]) -> list[Total]:
        """Sums a value over all posts of each period. The periods must be in order and apart.

        `values` has the id, time and value of the posts in question; every other post counts as 0. With 1 for each
        post of a topic, the totals are that topic's counts. The variance allows for the doubt about the number of
        posts, and for the posts of one page being alike.
        """
        held, by_id, ends = [0.0] * len(periods), {}, [period.until for period in periods]
        for post_id, moment, value in values:
            by_id[post_id] = value
            if (index := bisect_right(ends, moment)) < len(periods) and periods[index].holds(moment):
                held[index] += value
        return [added._replace(held=known) for known, added in zip(held, self.unread(by_id, periods), strict=True)]

    def unread(self, values: Mapping[str, float] | None, periods: Sequence[Span]) -> list[Total]:
        """Estimates only what the unread posts add to each period. Without `values`, every post counts as 1."""
        ends = [period.until for period in periods]
        touched = sorted(
            {
                index
                for span in self.spans
                for index in range(bisect_right(ends, span.since), min(len(ends), bisect_left(ends, span.until) + 1))
            }
        )
        found = dict(zip(touched, self._unread(values, [periods[index] for index in touched]), strict=True))
        return [found.get(index, _NOTHING) for index in range(len(periods))]

    def _unread(self, values: Mapping[str, float] | None, periods: Sequence[Span]) -> list[Total]:
        if values is None and len(self._searches) == 1 and self.words:  # the hits themselves are not needed
            return [Total(0, amount.posts, amount.variance) for amount in map(self.words[0].unread_in, periods)]
        added, variances = [0.0] * len(periods), [0.0] * len(periods)
        shared: dict[str, int] = {}  # the posts that several words have in common, and their times
        for word in self.words:
            for index, (posts, variance) in enumerate(self._added_by(word, values, periods)):
                added[index] += posts
                variances[index] += variance
            parts = self._parts[word.list_id]
            shared |= {one: at for one, at in zip(word.hits.ids, word.hits.times, strict=True) if parts.get(one)}
        ends = [period.until for period in periods]
        for post_id, moment in shared.items():  # each is held once, however many words brought it
            if (index := bisect_right(ends, moment)) < len(periods) and periods[index].holds(moment):
                added[index] -= 1 if values is None else values.get(post_id, 0)
        is_signed = values is not None and any(value < 0 for value in values.values())
        return [
            Total(0, posts if is_signed else max(0, posts), var) for posts, var in zip(added, variances, strict=True)
        ]

    def _added_by(
        self, word: WordSample, values: Mapping[str, float] | None, periods: Sequence[Span]
    ) -> Iterable[tuple[float, float]]:
        """For each period, one word's unread posts times their mean value, and its variance."""
        hits, parts = word.hits, self._parts[word.list_id]
        own = [1.0] * len(hits.ids) if values is None else [values.get(post_id, 0) for post_id in hits.ids]
        found = [value for value in own if value]
        # A value that none of a period's hits has may still be there: allow for one more post that has it.
        unmet = 0 if len(found) == len(own) > 0 else sum(value**2 for value in found) / len(found) if found else 1
        pooled = [value * parts.get(post_id, 1) for post_id, value in zip(hits.ids, own, strict=True)] if parts else own
        ranges = [range(bisect_left(hits.times, since), bisect_left(hits.times, until)) for since, until in periods]
        share_of = cache(partial(_share, hits, pooled))  # most periods without hits borrow the same ones
        shares = [share_of(inside or _around(inside.start, len(own))) for inside in ranges]
        whole = _share(hits, pooled, range(len(own)))
        alike = _design_effect(shares, whole)
        for period, inside, share in zip(periods, ranges, shares, strict=True):
            if not clipped(word.unread, period):
                yield sum(pooled[index] for index in inside if parts.get(hits.ids[index])), 0
                continue
            amount = word.unread_in(period)
            size = share.size if inside else min(share.size, _ENOUGH_PAGES)  # borrowed from the periods beside it
            scatter = (size * share.scatter + _PRIOR_POSTS * whole.scatter) / (size + _PRIOR_POSTS)
            chance = scatter / size * (1 if share.pages >= _ENOUGH_PAGES else alike)
            of_mean = max(share.by_pages, chance) + unmet / size**2
            variance = share.mean**2 * amount.variance + amount.posts * (amount.posts * of_mean + scatter)
            held = sum(pooled[index] for index in inside if parts.get(hits.ids[index])) if parts else 0
            yield amount.posts * share.mean + held, variance

    @cached_property
    def _parts(self) -> dict[int, dict[str, float]]:
        """For each word, the hits that it must share, with its part of each.

        A post with m of the estimated words could have been drawn m times, so each has 1/m of it. One that a search
        has read in full is known, and none has a part.
        """
        if len(self._searches) == 1:
            return {word.list_id: {} for word in self.words}
        known = {
            post_id
            for search in self._searches
            for post_id, _, _ in samples.hits(
                self._db, search.list_id, without(self.spans, search.spans if search in self.words else [])
            )
        }
        parts = {word.list_id: {one: 0.0 for one in word.hits.ids if one in known} for word in self.words}
        if len(self.words) < 2:
            return parts
        queries = {word: query.of_search(word.listing.subject) for word in self.words}
        finder = Finder(chain.from_iterable(found.words for found in queries.values()))
        for word in self.words:
            shared = parts[word.list_id]
            others = [other for other in self.words if other is not word]
            rivals: dict[frozenset[str], list[WordSample]] = {}
            both = common(word.spans, (span for other in others for span in other.spans))
            for post_id, moment, text, quoted, is_repost in samples.texts(self._db, word.list_id, both):
                found = finder.find(text) | finder.find(quoted) if quoted else finder.find(text)
                if found not in rivals:
                    rivals[found] = [other for other in others if queries[other].accepts(found)]
                if rivals[found] and post_id not in shared:
                    able = (other for other in rivals[found] if not (is_repost and other.listing.filter))
                    shared[post_id] = 1 / (1 + sum(bool(clipped(one.spans, Span(moment, moment + 1))) for one in able))
        return parts


def _around(index: int, count: int) -> range:
    """The hits on either side of a place, for a period that has none."""
    return range(max(0, index - _PRIOR_POSTS), min(count, index + _PRIOR_POSTS))


def _share(hits: Hits, values: list[float], inside: range) -> _Share:
    # A hit counts by the unread posts that it stands for.
    weights = [weight - 1 + 1e-9 for weight in hits.weights[inside.start : inside.stop]]
    if not weights:
        return _Share(0, 1, 0, 0, 0)
    values, total = values[inside.start : inside.stop], sum(weights)
    mean = sum([weight * value for weight, value in zip(weights, values, strict=True)]) / total
    pages: defaultdict[int, float] = defaultdict(float)
    scatter = 0.0
    for page, weight, value in zip(hits.pages[inside.start : inside.stop], weights, values, strict=True):
        pages[page] += (off := weight * (value - mean))
        scatter += off * (value - mean)
    by_pages = sum(off**2 for off in pages.values()) * len(pages) / max(1, len(pages) - 1) / total**2
    return _Share(mean, total**2 / sum([weight**2 for weight in weights]), scatter / total, by_pages, len(pages))


def _design_effect(shares: list[_Share], whole: _Share) -> float:
    """By how much pages scatter more than single posts would."""
    telling = [share for share in shares if share.pages > 1] or [whole]
    by_chance = sum(share.scatter / share.size for share in telling)
    return max(1, sum(share.by_pages for share in telling) / by_chance) if by_chance else 1
