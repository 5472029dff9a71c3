"""All that a report says, gathered from one view of the study."""

from dataclasses import dataclass
from functools import cached_property

from ..analysis.networks import accounts, cascades, graph, network_outline
from ..analysis.places import regions
from ..analysis.places.regions import IP_REGION, Share
from ..analysis.provenance import Provenance, provenance
from ..analysis.selection import filter_options
from ..analysis.selection.flow import FlowStep, flow
from ..analysis.selection.naming import Naming
from ..analysis.selection.periods import ALL
from ..analysis.selection.statement import series_text, statement
from ..analysis.text import content
from ..analysis.themes import theme_filter
from ..analysis.themes.theme_shares import SelectedThemes
from ..analysis.trends import seasons
from ..analysis.trends.trend import Point, Trend, trend
from ..base.choices import one_of
from ..base.errors import BadInput
from ..base.i18n import _
from ..base.labels import Unit
from ..base.list_kinds import About
from ..base.spans import Span
from ..privacy.pseudonymous_naming import Pseudonymous
from ..store.database import Connection
from ..store.queries import report_queries
from ..store.queries.influence import Spread
from ..store.queries.selection import Selection
from .cases import comparisons
from .coding import Classified, classified
from .influence import MOST_ACCOUNTS

_CASCADES = 5
_MOST_WEEKS = 110  # columns of the table of provinces; beyond that they are months


@dataclass(frozen=True)
class Network:
    name: str
    outline: network_outline.Outline


class Facts:
    """Holds all that a report says about one selection."""

    def __init__(
        self,
        db: Connection,
        filters: filter_options.Filters,
        *,
        by: str,
        ears: str | None,
        cases: str | None,
        network: str | None,
        pseudonymize: bool,
    ) -> None:
        if network is not None:
            one_of(graph.NETWORKS, network, "network")
        self.naming = Pseudonymous(db) if pseudonymize else Naming(db)
        self.asked = asked = filter_options.select(db, filter_options.Records.POSTS, "report", **filters)
        self.is_filtered = asked != Selection()
        self.provenance: Provenance = provenance(db)
        if not (self.provenance.states or self.provenance.imports):
            raise BadInput(_("The study holds nothing to report yet. Collect or import something first."))
        self._db = db
        self.total = trend(db, asked, by, ears)
        self.series = self.total.separate()
        self.trend = self.series[0]  # the leading series, which the headline figures, seasons and places are of
        daily = self.total if by == "day" else trend(db, asked, rates=False)
        days = daily.points
        self.period = Span(days[0].span.since, days[-1].span.until).within(asked.span) if days else None
        self.months = seasons.months(daily.separate()[0])
        self.posts = self.total.posts
        self.content = content.content(db, asked, self.posts, without_people=self.naming.without_people)
        self.loose_hits = report_queries.loose_hits(db, asked)
        self.region_sample = report_queries.region_sample_size(db, asked)
        self.place_unit = "week" if len(daily.separate()[0].points) <= 7 * _MOST_WEEKS else "month"
        placed = self.trend.selection if self.total.parts else asked
        self.places: list[Share] = []
        self.ip_regions: list[Share] = []
        if self.posts:
            self._add_places(placed)
        self.comparisons = comparisons(db, asked, by, cases)
        self.network = _network(db, asked, network)
        self.cascades = cascades.largest(db, asked, _CASCADES)

    def _add_places(self, selection: Selection) -> None:
        shares_by = regions.totals_by(self._db, selection)
        self.places = shares_by(self.place_unit)
        if self.place_unit == "week" and _is_mostly_guessed(self.places):
            self.place_unit, self.places = "month", shares_by("month")
        if any(share.region and share.basis == IP_REGION for share in self.places):
            self.ip_regions = [share for share in shares_by(ALL) if share.basis == IP_REGION]

    def name_of(self, series: Trend) -> str | None:
        """Names the source of a series, if the report shows several."""
        return series_text(series.source, self.naming) if self.total.parts and series.source else None

    @cached_property
    def statement(self) -> str:
        """Says which posts were selected. It is worded only when the page is, and so in the page's language."""
        return statement(self._db, self.asked, naming=self.naming)

    @cached_property
    def flow(self) -> list[FlowStep]:
        """The posts that each filter takes off."""
        return flow(self._db, self.asked)

    @cached_property
    def before_labels(self) -> Trend:
        """The trend whose estimates are of unread posts. With a label, those of `total` are the corrected counts."""
        if not self.asked.labels:
            return self.total
        return trend(self._db, self.asked.without("labels"), self.total.by, rates=False)

    @cached_property
    def classified(self) -> list[Classified]:
        """The curves of labelled posts."""
        return classified(self._db, self.asked, self.total) if self.collected else []

    @cached_property
    def comment_count(self) -> int:
        """The number of selected comments. It is 0 under a filter that cannot judge comments."""
        fits = filter_options.narrowed(self.asked, filter_options.Records.COMMENTS) == self.asked
        return report_queries.count_comments(self._db, self.asked) if fits else 0

    @cached_property
    def comment_content(self) -> content.Content:
        """The authors, words and hashtags of the selected comments."""
        hide = self.naming.without_people
        return content.content(self._db, self.asked, self.comment_count, "comments", without_people=hide)

    @cached_property
    def themes(self) -> dict[Unit, SelectedThemes]:
        """The themes of the selected posts and comments, as far as the study has found any."""
        sizes = {"posts": self.posts, "comments": self.comment_count}
        saved = (themes for themes in theme_filter.every_set(self._db) if sizes[themes.unit])
        return {themes.unit: SelectedThemes(self._db, self.asked, themes) for themes in saved}

    @cached_property
    def influential(self) -> list[tuple[Spread, accounts.Standing]]:
        """The most reposted accounts."""
        return accounts.influential(self._db, self.asked, MOST_ACCOUNTS)

    @cached_property
    def collected(self) -> list[Point]:
        """The periods that have a count."""
        return [point for point in self.total.points if point.posts is not None]

    @cached_property
    def judged(self) -> list[Point]:
        """The periods that could have raised an alarm."""
        return [point for point in self.trend.points if point.alarm is not None]

    @cached_property
    def alarms(self) -> list[Point]:
        return [point for point in self.judged if point.alarm]

    @cached_property
    def queries(self) -> list[str]:
        """The searches that the counted posts come from."""
        sources = (source for source, _posts in self.total.sizes if source.kind.about is About.WORD)
        return [subject for source in sources for subject in source.subjects]


def _is_mostly_guessed(shares: list[Share]) -> bool:
    """Tells whether the sample of IP regions is too thin for most of the periods that it reaches."""
    placed = [share for share in shares if share.region and share.basis == IP_REGION]
    return 2 * len({share.date for share in placed if share.is_guess}) > len({share.date for share in placed})


def _network(db: Connection, asked: Selection, wanted: str | None) -> Network | None:
    """Each network takes those of the filters that can apply to it; its caption says which."""
    for name in [wanted] if wanted else ["follows", "reposts"]:
        selection = filter_options.narrowed(asked, graph.NETWORKS[name].records)
        found = network_outline.outline(graph.ties(db, selection, name))
        if found.ties:
            return Network(name, found)
    return None
