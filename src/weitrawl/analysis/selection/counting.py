"""The one count of a selection by period, with its coverage: in total, and for each source that cannot be pooled.

The total holds every selected post once, so it always sums to the export. Its coverage is led by the source that
was collected for just what is selected, or else by the study's main one, so that a side source does not upset it.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, repeat
from operator import eq, itemgetter
from typing import NamedTuple

from ...base.beijing import WEIBO_LAUNCH
from ...base.choices import one_of
from ...base.coverage import State
from ...base.list_kinds import About
from ...base.spans import BEGINNING, FOREVER, Span
from ...store.database import Connection
from ...store.queries import series
from ...store.queries.selection import Selection
from .filter_options import FILTERS
from .period_coverage import MISSING, NO_COVERAGE, NOT_COLLECTED, PARTLY_READ, UNKNOWN, Cover, PeriodCoverage
from .periods import ALL, UNITS, Periods
from .sources import REPOSTS_NOT_READ, WORDS_NOT_SEARCHED, Source, sources

_BEST_FIRST = (State.COMPLETE, State.LIMITED, UNKNOWN, State.PENDING, State.FAILED, MISSING)
_NEVER_READ = {About.WORD: WORDS_NOT_SEARCHED, About.POST: REPOSTS_NOT_READ}


class Size(NamedTuple):
    """Counts the posts of one period, and their distinct authors. An author without an id is not counted."""

    posts: int = 0
    authors: int = 0
    reposts: int = 0  # among the posts


@dataclass(frozen=True)
class Series:
    """Holds the selected posts of one source, period by period."""

    source: Source
    selection: Selection  # narrowed to the source's lists
    coverage: PeriodCoverage
    covers: list[Cover]
    authors: list[int]
    reposts: list[int]

    @property
    def posts(self) -> int:
        """Gives the number of posts in all periods."""
        return sum(cover.posts or 0 for cover in self.covers)


@dataclass(frozen=True)
class PeriodCounts:
    """Holds a selection's posts, period by period. A post can be in several series, but counts once in the total."""

    selection: Selection
    periods: Periods
    covers: list[Cover]
    authors: list[int]
    series: list[Series]  # the leading one first; several only if they cannot be pooled
    leads: list[int]  # for each period, the index of the series that leads its coverage
    sources: list[Source]  # also those that add nothing to the series


def count(db: Connection, selection: Selection, by: str = "day") -> PeriodCounts:
    """Counts the selected posts in each hour, day, week or month, or in `all` the time."""
    found = sources(db, selection)
    periods = Periods(one_of((*UNITS, ALL), by, "by"), _extent(db, selection, found))
    total, sizes = _sizes(db, selection, found, periods)
    every = [_series(db, selection, source, periods, own) for source, own in zip(found, sizes, strict=True)]
    every = _leading_first(every)
    posts = sum(size.posts for size in total)
    if every and every[0].source.is_answer:
        others = [one for one in every[1:] if one.posts and every[0].posts < posts]
    else:
        others = list(filter(_was_collected, every[1:]))
    shown = [*every[:1], *others]
    judged = [_pooled(shown, index, size.posts) for index, size in enumerate(total)]
    covers, leads = [cover for cover, _lead in judged], [lead for _cover, lead in judged]
    return PeriodCounts(selection, periods, covers, [size.authors for size in total], shown, leads, found)


def _extent(db: Connection, selection: Selection, found: list[Source]) -> Span:
    """The periods run over the dates that were asked for, or else over all that was collected or planned."""
    answers = [source for source in found if source.is_answer]
    reach = Span.around(source.reach for source in answers or found if source.reach) or Span(FOREVER, BEGINNING)
    # A period in which no post was given a label may still have some, by its corrected count.
    first, last = series.reach_of_posts(db, selection.without("labels"), reach)
    if first > last:
        return Span(WEIBO_LAUNCH, WEIBO_LAUNCH)
    asked = selection.span
    since = first if asked.since == BEGINNING else max(asked.since, min(WEIBO_LAUNCH, first))
    return Span(since, last if asked.until == FOREVER else min(asked.until, max(int(time.time()), last)))


def _sizes(
    db: Connection, selection: Selection, found: list[Source], periods: Periods
) -> tuple[list[Size], list[list[Size]]]:
    """The size of each period in total and in each source, from one pass over the posts."""
    number_of = {key: number for number, source in enumerate(found, 1) for key in source.lists}
    sizes = [[Size()] * len(periods) for _ in range(len(found) + 1)]  # the total comes first
    for index, pieces in groupby(series.entries(db, selection, periods.spans), itemgetter(0)):
        posts, reposts = [0] * len(sizes), [0] * len(sizes)
        authors: dict[int, set[str | None]] = defaultdict(set)
        for _index, entries in pieces:
            numbers = list(map(number_of.get, entries.lists))  # None for a list that is not selected
            has_repeats = len(set(entries.posts)) < len(numbers)  # usually no post is on two lists
            for number in {0, *filter(None, set(numbers))}:
                is_own: Sequence[object] = list(map(eq, numbers, repeat(number))) if number else numbers
                are_reposts = list(compress(entries.are_reposts, is_own))
                if has_repeats:
                    are_reposts = list(dict(zip(compress(entries.posts, is_own), are_reposts, strict=True)).values())
                posts[number] += len(are_reposts)
                reposts[number] += sum(are_reposts)
                if number:
                    authors[number].update(compress(entries.authors, is_own))
        authors[0] = set().union(*authors.values())
        for number, ids in authors.items():
            sizes[number][index] = Size(posts[number], len(ids) - (None in ids), reposts[number])
    return sizes[0], sizes[1:]


def _series(db: Connection, selection: Selection, source: Source, periods: Periods, sizes: list[Size]) -> Series:
    own = replace(selection, lists=tuple(source.lists))
    never_read = _NEVER_READ.get(source.kind.about, PARTLY_READ)
    coverage = PeriodCoverage(periods, selection.span, source.needs, source.unvouched, never_read)
    for one in FILTERS:
        if one.undecided and selection.has(one.field) and periods:
            coverage.note_undecided(one.undecided.reason, _undecided_shares(db, own, one.field, periods))
    covers = coverage.covers(size.posts for size in sizes)
    return Series(source, own, coverage, covers, [size.authors for size in sizes], [size.reposts for size in sizes])


def _undecided_shares(db: Connection, selection: Selection, field: str, periods: Periods) -> list[float]:
    undecided, posts = [0] * len(periods), [0] * len(periods)
    span = Span(periods.spans[0].since, periods.spans[-1].until).within(selection.span)
    for hour, lacking, size in series.undecided_by_hour(db, replace(selection, span=span), field):
        undecided[periods.index(hour)] += lacking
        posts[periods.index(hour)] += size
    return [lacking / (size or 1) for lacking, size in zip(undecided, posts, strict=True)]


def _leading_first(every: list[Series]) -> list[Series]:
    """The main source is the longest search, unless the study began with other lists that hold more posts."""
    searches = [one for one in every if one.source.kind.about is About.WORD]
    first_search = min((key for one in searches for key in one.source.lists), default=0)
    hits = sum(one.posts for one in searches)

    def rank(one: Series) -> tuple[int, ...]:
        source, (since, until) = one.source, one.source.reach or (0, 0)
        if source.kind.about is About.WORD:
            claim = 1, until - since
        else:
            claim = 2 * (min(source.lists) < first_search and one.posts > hits), one.posts
        return source.is_answer, _was_collected(one), bool(source.needs), *claim

    return sorted(every, key=rank, reverse=True)


def _was_collected(one: Series) -> bool:
    return any(cover.coverage != MISSING for cover in one.covers)


def _pooled(shown: list[Series], index: int, posts: int) -> tuple[Cover, int]:
    """What a period's total may be taken for, and the series that leads there."""
    covers = [one.covers[index] for one in shown]
    if len(covers) < 2:
        return covers[0] if covers else Cover(None, MISSING, [NOT_COLLECTED]), 0
    answers = [number for number, one in enumerate(shown) if one.source.is_answer]
    lead = min(answers or [0], key=lambda number: _BEST_FIRST.index(covers[number].coverage))
    own = covers[lead]
    if own.posts is None:
        return _without_lead(covers, lead, posts)
    # Another source spoils the total only with a gap in what it was asked for, or with posts that nothing vouches for.
    gaps = [
        cover
        for cover in covers
        if cover.coverage not in (State.COMPLETE, MISSING, UNKNOWN) and cover.reasons != [PARTLY_READ] and not answers
    ]
    if gaps:
        worst = max((own, *gaps), key=lambda cover: _BEST_FIRST.index(cover.coverage))
        return Cover(posts, worst.coverage, sorted({why for cover in (own, *gaps) for why in cover.reasons})), lead
    is_unvouched = posts > own.posts and any(cover.posts and cover.coverage == UNKNOWN for cover in covers)
    if own.coverage == State.COMPLETE and is_unvouched:
        return Cover(posts, UNKNOWN, [NO_COVERAGE]), lead
    return own._replace(posts=posts), lead


def _without_lead(covers: list[Cover], lead: int, posts: int) -> tuple[Cover, int]:
    """The leading source was not read here. A file may stand in for it; other posts are only a lower bound."""
    own = covers[lead]
    if stand_in := next((number for number, cover in enumerate(covers) if cover.coverage == UNKNOWN), None):
        return covers[stand_in]._replace(posts=posts), stand_in
    if not posts:
        return own, lead
    reasons = [PARTLY_READ if reason == NOT_COLLECTED else reason for reason in own.reasons]
    return Cover(posts, str(State.LIMITED) if own.coverage == MISSING else own.coverage, reasons), lead
