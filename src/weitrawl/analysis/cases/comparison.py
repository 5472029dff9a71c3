"""The comparison of a selection's posts with the study's official series, and what it shows, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...base.choices import one_of
from ...base.errors import BadInput
from ...base.i18n import _, printable
from ...base.messages import Message
from ...base.phrases import listed, paragraph
from ...store.content import cases as stored
from ...store.database import Connection
from ...store.queries.selection import Selection
from ..selection.naming import Naming
from ..selection.statement import series_text
from .correlation import CHANGES, LEAST_PAIRS, LEVELS, Correlation, as_curve, correlations, strongest
from .curves import Curves, curves, units_of
from .forecast import SAME_PERIOD, ForecastTest, forecast_tests


@dataclass(frozen=True)
class CaseComparison:
    """Holds the posts and one official series, with their correlations and the tests of forecasts."""

    curves: Curves
    correlations: list[Correlation]
    forecasts: list[ForecastTest]

    def basis(self, naming: Naming) -> str:
        """Says which counts were compared, and which periods were left out."""
        found = self.curves
        place = listed(map(naming.region, found.provinces), 6) if found.provinces else _("its whole area")
        sentence = _(
            "The posts are compared with “{name}”, for {place}. Of {periods:,} periods, {shared:,} have both; the "
            "others were not collected in full or have no official count, and are left out."
        )
        if found.shared == len(found.points):
            sentence = _("The posts are compared with “{name}”, for {place}, over {periods:,} periods.")
        source = series_text(found.source, naming) if found.source else None
        return paragraph(
            [
                sentence.format(
                    name=naming.text(found.name), place=place, periods=len(found.points), shared=found.shared
                ),
                source
                and _("Only the posts from {source} are shown, since the sources cannot be pooled.").format(
                    source=source
                ),
                _("The region's posts are estimated from those whose place is known.") if found.is_regional else None,
                _("The counts of posts are lower bounds, all for the same reason.") if found.is_lower_bound else None,
                _("The labels are counted as given, without correction.") if found.is_uncorrected else None,
            ]
        )

    def on_correlation(self) -> str:
        """Says how well the curves agree, and whether that is more than a shared trend or season."""
        return paragraph(self._correlation_sentences())

    def on_forecasts(self) -> str:
        """Says whether the posts improve a forecast."""
        if all(test.improves is None for test in self.forecasts):
            return _("There are too few periods to test whether the posts improve a forecast.")
        return paragraph(_forecast_text(test) for test in self.forecasts if test.improves is not None)

    def _correlation_sentences(self) -> Iterator[str]:
        at_once = {one.measure: _coefficient(one) for one in self.correlations if not one.lag}
        if LEVELS not in at_once or not (best := strongest(self.correlations)):
            yield _("A correlation needs more than {least} periods in which both curves vary.").format(
                least=LEAST_PAIRS
            )
            return
        if CHANGES in at_once:
            sentence = _("Without a lag, Spearman's correlation is {levels} on levels and {changes} on changes.")
            yield sentence.format(levels=at_once[LEVELS], changes=at_once[CHANGES])
        if best.lag:
            sentence = (
                _("The changes agree best when the posts come {lag} earlier than the cases: {r}.")
                if best.lag > 0
                else _("The changes agree best when the posts come {lag} later than the cases: {r}.")
            )
            yield sentence.format(lag=_duration(abs(best.lag), self.curves.by), r=_coefficient(best))
        if best.related:
            yield _("This relation holds after allowing for the season and for the number of lags tried.")
        elif best.interval()[0] > 0:
            yield _(
                "A shared season may explain this: without it, and allowing for the lags tried, no relation is shown."
            )
        else:
            yield _(
                "No lag shows a relation beyond chance and the season. A high correlation of levels may only be a "
                "shared trend."
            )


def compare(db: Connection, selection: Selection, name: str, by: str | None = None) -> CaseComparison:
    """Compares the selected posts with a stored series, by its own unit unless `by` names a longer one."""
    series = stored.load(db, name)
    found = curves(db, selection, series, one_of(units_of(series), by or series.by, "by"))
    posts, cases = as_curve(found.posts), as_curve(found.cases)
    return CaseComparison(found, correlations(posts, cases, found.by), forecast_tests(posts, cases, found.by))


def chosen_names(db: Connection, name: str | None) -> list[str]:
    """Gives the series that `cases` names, or else all that the study has."""
    names = stored.names(db)
    if name is not None and name.strip() not in names:
        message = _("There are no official counts called “{name}”.")
        raise BadInput(Message(message, advice=_("See {command.cases_list}."), name=printable(name)), "cases")
    return names if name is None else [name.strip()]


def _coefficient(found: Correlation) -> str:
    low, high = found.interval()
    return _("{r:.2f} (95% interval {low:.2f} to {high:.2f})").format(r=found.r, low=low, high=high)


def _duration(count: int, unit: str) -> str:
    if count == 1:
        return {"day": _("a day"), "week": _("a week"), "month": _("a month")}[unit]
    return {"day": _("{count} days"), "week": _("{count} weeks"), "month": _("{count} months")}[unit].format(
        count=count
    )


def _forecast_text(test: ForecastTest) -> str:
    target = _("the same period's cases") if test.horizon == SAME_PERIOD else _("the next period's cases")
    verdict = (
        _("The posts improve on a forecast of {target} from past cases alone.")
        if test.improves
        else _("The posts are not shown to improve on a forecast of {target} from past cases alone.")
    ).format(target=target)
    if test.gain is None or test.gain_low is None or test.gain_high is None:
        return verdict
    size = _("They change its error by {change:+.0%} (95% interval {low:+.0%} to {high:+.0%}; {periods:,} forecasts).")
    return paragraph(
        [verdict, size.format(change=-test.gain, low=-test.gain_high, high=-test.gain_low, periods=test.periods)]
    )
