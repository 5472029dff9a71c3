"""The share of each theme over time, and its typical posts."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...base.beijing import HOUR
from ...base.choices import one_of
from ...base.spans import Span
from ...base.themes import Theme, ThemeSet
from ...store.database import Connection
from ...store.labels import items
from ...store.labels.items import CodingItem
from ...store.queries.selection import Selection
from ...store.text import themes as saved_themes
from ...store.text.themes import ThemedItem
from ..counting.intervals import wilson
from ..selection.counting import count
from ..selection.period_coverage import UNKNOWN
from ..selection.periods import ALL, UNITS, Periods
from ..selection.shares import FEWEST_FOR_A_SHARE, divided
from ..text.item_weights import item_weights
from . import assignments


class ThemeShare(NamedTuple):
    """Represents one theme in one period."""

    date: str
    theme: Theme | None  # None in the period's last row, which is that of the texts that fit no theme
    items: int | None  # that were read; None where nothing was collected
    share: float | None  # of all the period's texts, with their weights; None if they are too few
    share_low: float | None  # the 95% interval, which is the share itself where every post was read
    share_high: float | None
    coverage: str


class SelectedThemes:
    """Holds the themes of the selected posts or comments."""

    def __init__(self, db: Connection, selection: Selection, themes: ThemeSet) -> None:
        assignments.prepare(db, themes)
        self._db, self._selection, self._unit = db, selection, themes.unit
        self.themes, self.learnt = themes.themes, themes.learnt
        self.items = saved_themes.themed(db, selection, themes.unit)

    def shares(self, by: str = ALL) -> list[ThemeShare]:
        """Gives for each period a row for every theme, and one for the rest."""
        periods, states, is_collected = self._periods(one_of((*UNITS, ALL), by, "by"))
        members: list[list[ThemedItem]] = [[] for _span in periods.spans]
        for item in self.items:
            members[periods.index(item.created_at)].append(item)
        return [
            row if collected else row._replace(items=None)
            for span, state, collected, own in zip(periods.spans, states, is_collected, members, strict=True)
            for row in self._of_period(periods.label(span), state, own)
        ]

    def typical(self, theme: Theme, most: int) -> list[CodingItem]:
        """Gives the texts that fit a theme best. Of those that fit equally, as copies do, it gives the first."""
        firsts = {item.fit: item.id for item in reversed(self.items) if item.theme == theme.number}
        ids = [firsts[fit] for fit in heapq.nlargest(most, firsts)]
        found = items.read(self._db, self._unit, ids)
        return [found[item_id] for item_id in ids]

    @cached_property
    def weights(self) -> dict[str, float]:
        """The weights, by id, of the posts that stand for others too."""
        return item_weights(self._db, self._selection, self._unit)

    def _periods(self, by: str) -> tuple[Periods, list[str], list[bool]]:
        if self._unit == "posts":
            counts = count(self._db, self._selection, by)
            covers = counts.covers
            return counts.periods, [one.coverage for one in covers], [one.posts is not None for one in covers]
        # Comments are collected by post and not by date, so nothing vouches for a period.
        extent = Span(self.items[0].created_at, self.items[-1].created_at + 1) if self.items else Span(0, 0)
        periods = Periods(by, extent)
        return periods, [UNKNOWN] * len(periods), [True] * len(periods)

    def _of_period(self, date: str, coverage: str, own: Sequence[ThemedItem]) -> Iterator[ThemeShare]:
        read = Counter(item.theme for item in own)
        # Posts are sampled by the page, and the pages of one hour are neighbours.
        hours: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        squares = 0.0
        for item in own:
            if (weight := self.weights.get(item.id, 1) - 1) > 0:
                hours[item.created_at // HOUR][item.theme] += weight
                squares += weight**2
        unread = sum(sum(hour.values()) for hour in hours.values())
        shares, sizes = divided(list(hours.values()), squares)
        for theme in (*self.themes, None):
            number = theme.number if theme else 0
            figures: list[float | None] = [None] * 3
            if len(own) >= FEWEST_FOR_A_SHARE:
                of_unread = min(1.0, shares.get(number, 0.0))
                ends = wilson(of_unread, sizes.get(number) or unread**2 / squares) if unread else (0, 0)
                figures = [(read[number] + unread * share) / (len(own) + unread) for share in (of_unread, *ends)]
            yield ThemeShare(date, theme, read[number], figures[0], figures[1], figures[2], coverage)
