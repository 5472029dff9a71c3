"""The alarm threshold of each period of a series: what is judged, against which periods, and where at all."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ...base.list_kinds import About
from ...store.database import Connection
from ..counting.sample import Sample, Total
from ..selection.counting import Series
from ..selection.periods import Periods
from . import cusum, ears
from .estimates import estimates, is_whole

_LEAST_AUTHORS = 10  # in one period, before accounts' own posts are taken for those of a population


def by_ears(series: Series, method: str) -> list[float | None]:
    """Gives the EARS threshold for the posts that were read, where all of the baseline was read alike."""
    found = ears.thresholds([cover.posts for cover in series.covers], method)
    comparable = series.coverage.comparable(ears.lags(method))
    return [upper if is_comparable else None for upper, is_comparable in zip(found, comparable, strict=True)]


def by_cusum(
    db: Connection, series: Series, periods: Periods, sample: Sample, totals: list[Total | None]
) -> list[float | None]:
    """Gives the default threshold for each period's estimate, or for its count where it has none.

    Only original posts are judged. The reposts are added to the threshold, so that a viral post raises no alarm.
    """
    if periods.unit not in cusum.DESIGNS or not is_surveillance(series):
        return [None] * len(periods)
    originals = _originals(db, series, periods, sample, totals)
    whole = is_whole(series, periods, totals)
    read_alike = cache(lambda lag: series.coverage.comparable([lag]))

    def comparable(now: int, earlier: Iterable[int]) -> list[int]:
        has_total = totals[now] is not None
        return [then for then in earlier if (has_total and whole[then]) or read_alike(now - then)[now]]

    found = cusum.thresholds(originals, periods.unit, comparable)
    return [
        None if upper is None or own is None else upper + (total.estimate if total else cover.posts or 0) - own.posts
        for upper, own, total, cover in zip(found, originals, totals, series.covers, strict=True)
    ]


def is_surveillance(series: Series) -> bool:
    """Tells whether a rise in this series could mean an outbreak: it is what many people say on a subject."""
    selection, about = series.selection, series.source.kind.about
    if selection.accounts or selection.cascades or about is About.POST:
        return False
    if about is About.WORD:
        return True
    has_subject = about is not About.ACCOUNT or bool(selection.topics or selection.labels)
    return has_subject and max(series.authors, default=0) >= _LEAST_AUTHORS


def _originals(
    db: Connection, series: Series, periods: Periods, sample: Sample, totals: list[Total | None]
) -> list[cusum.Observed | None]:
    """The original posts of each period, with those that were not read."""
    selection = replace(series.selection, originals_only=True)
    covers = [
        cover._replace(posts=cover.posts - reposts) if cover.posts else cover
        for cover, reposts in zip(series.covers, series.reposts, strict=True)
    ]
    is_sampled = any(total and (total.unread or total.variance) for total in totals)
    own = estimates(db, replace(series, selection=selection, covers=covers), periods, sample) if is_sampled else []
    found: list[cusum.Observed | None] = [None if one.posts is None else cusum.Observed(one.posts) for one in covers]
    for index, total in enumerate(own):
        if total and (found[index] or total.variance):
            found[index] = cusum.Observed(total.estimate, total.variance)
    return found
