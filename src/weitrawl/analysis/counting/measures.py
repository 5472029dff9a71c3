"""From single pages to measures: stretches of time whose number of posts is known."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from ...base.beijing import midnight
from ...base.probes import Probe
from ...base.spans import Span
from ...site.search import limits as site

_DEEP = 5  # from this page on, a position is a good measure of the rate
# A window is overfull if its page's rate would fill this many times the pages on its pager.
_OVERFULL_BY_DEEP_PAGE, _OVERFULL_BY_EARLY_PAGE = 2, 5
_CAPS_VARY_BY = 0.75  # capped windows have been seen to show 40 to 50 pages


class Measure(NamedTuple):
    """States how many posts with the word lie in a stretch of time."""

    since: int
    until: int
    posts: float
    variance: float


class Paging:
    """Learns from a word's probes what a page is worth and where the site cuts its lists off.

    Only the mean number of true hits on a full page is needed. It allows at once for the size of a page, the places
    that deleted posts still hold, and loose hits.
    """

    def __init__(self, probes: Sequence[Probe]) -> None:
        self.pages = [probe for probe in probes if _is_the_page_asked_for(probe)]
        full = [probe for probe in self.pages if probe.page < probe.last_page]
        self.per_page = max(0.1, fmean(probe.hits for probe in full)) if full else float(site.PAGE_SIZE)
        # One more page's worth of doubt, so that a few equal pages do not pass for certainty.
        spread = sum((probe.hits - self.per_page) ** 2 for probe in full) + self.per_page / 4
        self.page_variance = spread / max(1, len(full))
        self.relative_variance = self.page_variance / max(1, len(full)) / self.per_page**2
        self._by_day, self.relative_day_variance = self._learn_days(full)
        self.cap = self._learn_cap()

    @property
    def deepest(self) -> int:
        """The deepest page that can be trusted in any window. A capped window's last page cannot."""
        return max(1, (self.cap or site.CAPPED_FROM) - 1)

    def is_counted(self, probe: Probe) -> bool:
        """Whether the pager shows all of the window's pages."""
        if not probe.times:
            return probe.page == 1 and not probe.last_page
        return probe.last_page == 1 or (probe.last_page < 0.9 * self.deepest and not _is_overfull(probe))

    def total(self, probe: Probe) -> Measure:
        """What the pager of a counted window says."""
        full = max(0, probe.last_page - 1)
        per_page = self._per_page_at(probe.window.until - 1)
        if probe.page >= probe.last_page:
            return Measure(*probe.window, full * per_page + probe.hits, full * self.page_variance)
        return Measure(*probe.window, (full + 0.55) * per_page, full * self.page_variance + per_page**2 / 12)

    def position(self, probe: Probe) -> Measure:
        """What the pages before this one must hold: the posts from its middle to the end of the window."""
        shown, since = len(probe.times), probe.middle
        posts = (probe.page - 1) * self._per_page_at(since) + probe.hits * (shown // 2 + 0.5) / shown
        # Times are whole seconds, which matters where a second holds many posts.
        blur = (posts / (probe.window.until - since)) ** 2 / 3
        return Measure(since, probe.window.until, posts, (probe.page - 1) * self.page_variance + blur)

    def measures(self, probes: Iterable[Probe]) -> list[Measure]:
        """The total of each counted window, and the deepest position below each other end of a window."""
        totals: dict[Span, Measure] = {}
        positions: dict[int, Probe] = {}
        for probe in [*self.pages, *(probe for probe in probes if not probe.times)]:
            if self.is_counted(probe):
                new, old = self.total(probe), totals.get(probe.window)
                if old is None or (new.variance < old.variance and new.posts) or not old.posts:
                    totals[probe.window] = new
            elif probe.page < probe.last_page and probe.page > positions.setdefault(probe.window.until, probe).page:
                positions[probe.window.until] = probe
        return [*totals.values(), *map(self.position, positions.values())]

    def missing_pages(self, probes: Sequence[Probe]) -> list[Probe]:
        """The later pages that were not there, in windows of which no page has shown the pager."""
        missing = [one for one in probes if one.page > 1 and one.last_page >= 0 and not _is_the_page_asked_for(one)]
        empty = (one for one in probes if one.page == 1 and not one.last_page)
        shown = {one.window for one in (*self.pages, *empty)}
        return [probe for probe in missing if probe.window not in shown]

    def _per_page_at(self, moment: int) -> float:
        return self._by_day.get(midnight(moment), self.per_page)

    def _learn_days(self, full: list[Probe]) -> tuple[dict[int, float], float]:
        """Each day's own mean counts as far as days differ by more than chance. Also gives the doubt that is left."""
        days: defaultdict[int, list[int]] = defaultdict(list)
        for probe in full:
            days[midnight(probe.middle)].append(probe.hits)
        if len(days) < 2 or len(full) < 2 * len(days):
            return {}, 0
        means = {day: fmean(hits) for day, hits in days.items()}
        within = sum((hit - means[day]) ** 2 for day, hits in days.items() for hit in hits) / (len(full) - len(days))
        between = self.page_variance - within
        if between <= 0:
            return {}, 0
        self.page_variance = within
        trust = {day: between / (between + within / len(hits)) for day, hits in days.items()}
        by_day = {day: self.per_page + trust[day] * (mean - self.per_page) for day, mean in means.items()}
        return by_day, between * (1 - fmean(trust.values())) / self.per_page**2

    def _learn_cap(self) -> int | None:
        """The pager of the shorter capped windows. The longest pager seen is suspect too, unless it is short."""
        longest = max((probe.last_page for probe in self.pages), default=0)
        capped = sorted(
            probe.last_page
            for probe in self.pages
            if _is_overfull(probe) and (probe.page >= _DEEP or probe.last_page >= _CAPS_VARY_BY * longest)
        )
        if capped and capped[len(capped) // 20] >= _DEEP:
            return capped[len(capped) // 20]
        return longest if longest >= site.MOST_PAGES // 3 else None


def _is_the_page_asked_for(probe: Probe) -> bool:
    """A deep page that begins right at the end of its window is the first page over again."""
    if not probe.times or probe.page > probe.last_page:
        return False
    newest, oldest = probe.times[0], probe.times[-1]
    return probe.page < _DEEP or probe.window.until - newest > (newest - oldest) / 2


def _is_overfull(probe: Probe) -> bool:
    """Whether the window plainly holds more than its pager shows."""
    since, until = probe.window
    pages = (probe.page - 0.5) * (until - since) / (until - probe.middle)
    return pages > probe.last_page * (_OVERFULL_BY_DEEP_PAGE if probe.page >= _DEEP else _OVERFULL_BY_EARLY_PAGE)
