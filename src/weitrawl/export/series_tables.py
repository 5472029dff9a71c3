"""The trend and the regions as tables. Sources that cannot be pooled each get columns of their own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..analysis.labels import label_filter
from ..analysis.places import regions
from ..analysis.places.regions import Share
from ..analysis.selection.counting import count
from ..analysis.selection.naming import Naming
from ..analysis.selection.periods import ALL, UNITS
from ..analysis.selection.statement import series_statement
from ..analysis.trends.trend import trend
from ..base import label_texts
from ..base.choices import one_of
from ..base.labels import Corrected
from ..base.phrases import paragraph
from ..store.database import Connection
from ..store.labels import codebooks
from ..store.queries.selection import Selection
from . import schema
from .columns import INT, Columns, Row, Sheet, batches_of

# What is repeated for each series, after its name.
_TREND_OF_SERIES = ("posts", "coverage", "alarm", "estimate", "estimate_low", "estimate_high")
_REGIONS_OF_SERIES = ("estimate", "share", "share_low", "share_high")


def trend_sheet(db: Connection, selection: Selection, by: str = "day", method: str | None = None) -> Sheet:
    """Gives the trend, with a row for every period."""
    found = trend(db, selection, by, method)
    parts = {part.source.name: part.points for part in found.parts if part.source}
    name = found.source.name.rstrip("0123456789") if found.source else None
    source = "mixed" if parts else name if name in ("search", "timelines") else "other"
    rows = (
        point._asdict()
        | {f"panel_{field}": value for field, value in panel._asdict().items()}
        | {f"{name}_{field}": getattr(own[index], field) for name, own in parts.items() for field in _TREND_OF_SERIES}
        | {"source": source}
        | _correction_cells(point.corrected)
        for index, (point, panel) in enumerate(zip(found.points, found.panel, strict=True))
    )
    columns = _with_series(schema.TREND, list(parts), _TREND_OF_SERIES)
    if all(panel.posts is None for panel in found.panel):  # no timeline was read in these periods
        columns = {name: column for name, column in columns.items() if not name.startswith("panel_")}
    said = [series_statement(found.sizes, Naming(db), with_names=True)]
    if selection.labels:
        columns = {**columns, "uncorrected": INT, **schema.CORRECTION}
        said.append(label_texts.correction([one.corrected for one in found.points if one.corrected], found.shortfall))
    return Sheet("trend", columns, batches_of(rows), paragraph(said))


def shares_sheet(db: Connection, selection: Selection, by: str = "all") -> Sheet:
    """Gives corrected shares of posts or comments by period: of the selection's label, or else of every value."""
    from ..analysis.labels.correction import Corrector  # loads numpy

    one_of((*UNITS, ALL), by, "by")
    every = (f"{codebook.name}={value}" for codebook in codebooks.every(db) for value in codebook.values)
    rows: list[Row] = []
    said: dict[str, None] = {}
    for labels in [selection.labels] if selection.labels else [label_filter.read(db, [text]) for text in every]:
        corrector = Corrector(db, replace(selection, labels=labels))
        periods = corrector.periods(by)
        found = corrector.corrected(periods.spans)
        said[label_texts.correction(found, corrector.shortfall(by, found))] = None
        rows += (
            {"label": " + ".join(map(str, labels)), "date": periods.label(span), "items": one.items}
            | dict(zip(("share", "share_low", "share_high"), one.shares or [None] * 3, strict=True))
            | {"uncorrected": one.classed / one.size if one.size and len(labels) == 1 else None}
            | _correction_cells(one if one.items else None)
            for span, one in zip(periods.spans, found, strict=True)
        )
    return Sheet("shares", schema.SHARES, batches_of(rows), paragraph(said))


def _correction_cells(found: Corrected | None) -> Row:
    cells = (str(found.how), found.labels, found.labels_needed) if found else (None, None, None)
    return dict(zip(schema.CORRECTION, cells, strict=True))


def regions_sheet(db: Connection, selection: Selection, by: str = "week") -> Sheet:
    """Gives the shares of regions, with a row for every basis, period and region."""
    counts = count(db, selection, by)
    found = regions.regions(db, counts)
    parts = {series.source.name: shares for series, shares in zip(counts.series, found.parts, strict=False)}
    sizes = [(series.source, series.posts) for series in counts.series]
    columns = _with_series(schema.REGIONS, list(parts), _REGIONS_OF_SERIES)
    rows = batches_of(_side_by_side(found.total, parts))
    return Sheet("regions", columns, rows, series_statement(sizes, Naming(db), with_names=True))


def _with_series(columns: Columns, names: list[str], fields: tuple[str, ...]) -> Columns:
    return {**columns, **{f"{name}_{field}": columns[field] for name in names for field in fields}}


def _side_by_side(total: list[Share], parts: dict[str, list[Share]]) -> Iterator[Row]:
    """Puts each series' figures in the total's row. A region that only a series can place gets a row too."""
    figures: dict[tuple[str, str], dict[str | None, Row]] = defaultdict(lambda: defaultdict(dict))
    for name, shares in parts.items():
        for share in shares:
            cells = figures[share.basis, share.date][share.region]
            cells.update((f"{name}_{field}", getattr(share, field)) for field in _REGIONS_OF_SERIES)
    blank = {f"{name}_{field}": None for name in parts for field in _REGIONS_OF_SERIES}
    for share in total:
        of_period = figures[share.basis, share.date]
        own = of_period.pop(share.region, {})
        for region, cells in of_period.items() if share.region is None else ():
            code = regions.CODES.get(region or "")
            yield (
                share._replace(region=region, region_code=code, observed=None, estimate=None)._asdict() | blank | cells
            )
        yield share._asdict() | blank | own
