"""Official counts."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

import weitrawl

from ...base.choices import one_of
from ...base.i18n import _, printable
from ...base.messages import Message
from .. import options, summary
from ..display import tell
from ..options import AddCommand
from ..wording import for_terminal

if TYPE_CHECKING:
    from ...base.cases import CaseSeries

_SHOWN = 3  # periods at either end


def register(add: AddCommand) -> None:
    """Adds `cases`."""
    command = add("cases", list_series, _("add, list or remove official counts to compare the posts with"))
    actions = command.add_subparsers(required=True, metavar="ACTION")
    adding = actions.add_parser("add", help=_("read a table of counts by day, week or month"), allow_abbrev=False)
    listing = actions.add_parser("list", help=_("show the study's official counts"), allow_abbrev=False)
    removing = actions.add_parser("remove", help=_("remove a series of official counts"), allow_abbrev=False)
    for action in (adding, removing):
        action.add_argument("name", metavar="NAME", help=_("the name of the series"))
    _reading_options(adding)
    for action, handler in ((adding, add_series), (listing, list_series), (removing, remove_series)):
        action.set_defaults(handler=handler)
        options.study(action)


def _reading_options(command: ArgumentParser) -> None:
    command.add_argument("files", nargs="+", metavar="FILE", help=_("CSV or Excel files, or a folder of them"))
    command.add_argument("--column", metavar="NAME", help=_("the column that holds the counts"))
    command.add_argument("--where", action="append", metavar="COLUMN=VALUE", help=_("read only such rows"))
    command.add_argument("--cumulative", metavar="yes|no", help=_("whether the counts are running totals"))
    command.add_argument("--by", metavar="PERIOD", help=_("what a row stands for: day, week or month"))
    command.add_argument("--date-order", metavar="dmy|mdy", help=_("how to read a date such as 01/02/2024"))
    command.add_argument("--week-date", metavar="start|end", help=_("which day of its week a date is"))
    command.add_argument("--decimal", metavar="MARK", help=_("the decimal mark: a point or a comma"))
    command.add_argument("--region", metavar="PROVINCE", help=_("the province of a table that names none"))
    command.add_argument("--preview", action="store_true", help=_("show how the table is read, and store nothing"))
    command.add_argument("--replace", action="store_true", help=_("change the series if it exists"))


def add_series(
    name: str,
    files: list[str],
    study: str | None,
    *,
    preview: bool,
    replace: bool,
    cumulative: str | None,
    **given: Any,
) -> None:
    """Reads a series, and shows enough of it to check that it was read right."""
    if cumulative is not None:
        given["cumulative"] = one_of(("yes", "no"), cumulative.lower(), "cumulative") == "yes"
    cases = weitrawl.Study(study).cases
    series = cases.preview(files, **given).named(name) if preview else cases.add(name, files, replace=replace, **given)
    print(_described(series))
    place, counts = min(series.counts.items())
    lines = [f"  {day}  {count:,.12g}  {place}".rstrip() for day, count in counts.items()]
    print("\n".join(lines if len(lines) <= 2 * _SHOWN + 1 else [*lines[:_SHOWN], "  …", *lines[-_SHOWN:]]))
    for note in series.notes:
        tell(note)
    if not preview:
        tell(for_terminal(Message(_("{command.report} now compares the posts with these counts."))))


def list_series(study: str | None = None) -> None:
    """Prints the study's series."""
    every = weitrawl.Study(study).cases.list()
    for series in every:
        print(_described(series))
    if not every:
        tell(_("The study holds no official counts."))


def remove_series(name: str, study: str | None) -> None:
    """Removes a series."""
    weitrawl.Study(study).cases.remove(name)
    tell(_("The series is removed."))


def _described(series: "CaseSeries") -> str:
    sizes = {"day": _("days: {count:,}"), "week": _("weeks: {count:,}"), "month": _("months: {count:,}")}
    dates = series.dates
    facts = [
        sizes[series.by].format(count=len(dates)),
        f"{dates[0]} ~ {dates[-1]}",
        _("column: {name}").format(name=printable(series.column)) if series.column else "",
        _("provinces: {count:,}").format(count=len(series.provinces)) if series.provinces else "",
    ]
    return f"{printable(series.name)} ({summary.listed(filter(None, facts))})"
