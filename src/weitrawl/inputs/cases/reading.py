"""From the files that a user names to one series of new counts."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from ...base.cases import CASE_UNITS, WHOLE_AREA, CaseSeries, CaseUnit, Counts, NeedsAnswer, next_period, period_start
from ...base.choices import one_of
from ...base.errors import BadInput
from ...base.i18n import _, printable
from ...base.messages import Message
from ...base.phrases import listed
from . import dates, headers, numbers, tables
from .figures import CaseCell, figures
from .headers import Heading

_ENDINGS = (".csv", ".tsv", ".xls", ".xlsx", ".xml")
_MOST_FALL = 0.1  # of its rises, in a series that may be cumulative: totals are corrected now and then


class CaseOptions(TypedDict, total=False):
    """Lists the answers to what a table may leave open. Each is needed only after a `NeedsAnswer` has named it."""

    column: str | None  # that holds the counts
    where: str | Iterable[str] | Mapping[str, str] | None  # "COLUMN=VALUE": only such rows are read
    cumulative: bool | None
    by: CaseUnit | None  # what one row stands for
    date_order: Literal["dmy", "mdy"] | None
    week_date: Literal["start", "end"] | None  # which day of its week a date is
    decimal: Literal[".", ","] | None
    region: str | None  # the province of a table that names none


def read(name: str, paths: Iterable[str | os.PathLike[str]], **options: Unpack[CaseOptions]) -> CaseSeries:
    """Reads files, or all the tables in folders, as one series."""
    _check(options)
    where = _conditions(options.get("where") or ())
    found = [table for path in _files(paths) for table in tables.read(path, where) if table.rows]
    order = options.get("date_order") or dates.order_of(
        {name for table in found for name in table.names}
        | {table.cell(row, kind) for table in found for row in table.rows for kind in headers.PERIODS}
    )
    every = [cell for table in found for cell in figures(table, options.get("column"), order)]
    cells = [cell for cell in every if cell.place is not None and not numbers.is_unknown(cell.text)]
    if not cells:
        message = _("No row with a count fits {option.where}.") if where else _("The table holds no counts.")
        raise BadInput(Message(message))
    if len(columns := {headers.key(cell.column): cell.column for cell in cells}) > 1:
        message = _("Which column holds the counts? Name it with {option.column}: {choices}.")
        raise NeedsAnswer(Message(message, choices=listed(map(printable, columns.values()))), choices=columns.values())
    notes = list(dict.fromkeys(note for table in found for note in table.notes))
    if strange := {cell.table.cell(cell.row, Heading.PROVINCE) for cell in every if cell.place is None}:
        notes.append(
            _("Left out, since they are no provinces: {names}.").format(
                names=listed(map(printable, sorted(strange)), 8)
            )
        )
    unit, starts = _periods(cells, options, notes)
    counts = _counts(cells, starts, options.get("decimal"))
    _fill_zeros(counts)
    counts = _new_counts(counts, unit, cells[0].column, options.get("cumulative"), notes)
    return CaseSeries(name, unit, cells[0].column, _placed(counts, options.get("region")), tuple(notes))


def _check(options: CaseOptions) -> None:
    if strays := options.keys() - CaseOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(strays)!r}")
    choices = {"by": CASE_UNITS, "date_order": dates.ORDERS, "week_date": dates.WEEK_EDGES, "decimal": numbers.MARKS}
    for parameter, allowed in choices.items():
        if value := options.get(parameter):
            one_of(allowed, str(value), parameter)
    if options.get("cumulative") not in (True, False, None):
        raise BadInput(Message(_("{option.cumulative} must be true or false.")))


def _conditions(where: str | Iterable[str] | Mapping[str, str]) -> Mapping[str, str]:
    if isinstance(where, Mapping):
        return where
    parts = [text.partition("=") for text in ([where] if isinstance(where, str) else where)]
    found = {column: value for column, sign, value in parts if sign}
    if len(found) < len(parts):
        raise BadInput(Message(_("{option.where} takes COLUMN=VALUE, once for each column.")))
    return found


def _files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    found = []
    for path in (Path(one).expanduser() for one in paths):
        if path.is_dir():
            found += sorted(one for one in path.iterdir() if one.suffix.lower() in _ENDINGS and one.name[0] not in "~.")
        elif not path.exists() and "*" in path.name:  # Windows' shells leave patterns to the program
            found += sorted(path.parent.glob(path.name)) or [path]
        else:
            found.append(path)
    if not found:
        raise BadInput(_("Name a CSV or Excel file, or a folder of them."), "files")
    return found


def _periods(cells: list[CaseCell], options: CaseOptions, notes: list[str]) -> tuple[CaseUnit, list[date]]:
    """The unit of the series, and the first day of each figure's period."""
    days = {cell.period.day for cell in cells if cell.period.unit == "day"}
    units: set[CaseUnit] = {cell.period.unit for cell in cells if cell.period.unit != "day"}
    units |= {options.get("by") or dates.unit_of(days)} if days else {options.get("by") or min(units)}
    if len(units) > 1:
        raise BadInput(_("Days, weeks and months are mixed. One series takes one of them."), "by")
    unit, shift = units.pop(), 0
    if unit == "week" and days:
        table = next(cell.table for cell in cells if cell.period.unit == "day")
        column = table.names[table.columns[Heading.DATE]] if Heading.DATE in table.columns else ""
        edge = options.get("week_date") or dates.edge_of(headers.key(column), min(days))
        shift = 3 if edge == "start" else -3  # to the middle of the week
        if (min(days) + timedelta(shift)).isoweekday() != 4:
            notes.append(_("Its weeks do not begin on Monday. Each is taken for the ISO week with most of its days."))
    return unit, [period_start(unit, day + timedelta(shift * (own == "day"))) for own, day in (c.period for c in cells)]


def _counts(cells: list[CaseCell], starts: list[date], decimal: str | None) -> dict[str, Counts]:
    """One number for each place and period. A figure that is given twice counts once."""
    decimal = decimal or numbers.decimal_mark({cell.text for cell in cells}, are_whole=_is_whole(cells[0].column))
    seen: dict[tuple[str | None, date, str], tuple[float, CaseCell]] = {}
    counts: dict[str, Counts] = defaultdict(dict)
    for cell, start in zip(cells, starts, strict=True):
        if (value := numbers.number(cell.text, decimal)) is None:
            raise cell.table.fault(cell.row, _("“{text}” is not a number").format(text=printable(cell.text)))
        before, other = seen.setdefault((cell.place, start, cell.table.cell(cell.row, Heading.PART)), (value, cell))
        if other is cell:
            of_place = counts[cell.place or WHOLE_AREA]
            of_place[start] = of_place.get(start, 0) + value
        elif before != value or (other.table is cell.table and other.row.cells != cell.row.cells):
            raise _conflict(other, cell, cells)
    return counts


def _fill_zeros(counts: dict[str, Counts]) -> None:
    """Tables omit provinces without a case. That is known to be why where the others add up to the country's count."""
    provinces = [own for place, own in counts.items() if place != WHOLE_AREA]
    for day, total in counts.get(WHOLE_AREA, {}).items():
        if total.is_integer() and sum(own.get(day, 0) for own in provinces) == total:
            for own in provinces:
                own.setdefault(day, 0.0)


def _is_whole(column: str) -> bool:
    return headers.names_counts(column) and not any(word in column.lower() for word in ("per", "rate", "率", "%", "万"))


def _conflict(one: CaseCell, other: CaseCell, cells: list[CaseCell]) -> BadInput:
    """Two rows for one period and place are either of different series, or a mistake."""
    for name, own, theirs in zip(one.table.names, one.row.cells, other.row.cells, strict=False):
        is_label = headers.heading(name) not in headers.PERIODS and not any(map(numbers.is_number, (own, theirs)))
        if own != theirs and is_label and one.table.names == other.table.names:
            index = one.table.names.index(name)
            alike = (cell for cell in cells if cell.table.names == one.table.names)
            return tables.which_rows(name, (cell.row.cells[index] for cell in alike))
    cause = _("its period and place already have a count, in line {line} of {path}")
    return other.table.fault(other.row, cause.format(line=one.row.line, path=one.table.path.name))


def _new_counts(
    counts: dict[str, Counts], unit: CaseUnit, column: str, cumulative: bool | None, notes: list[str]
) -> dict[str, Counts]:
    """Turns running totals into the new counts of each period."""
    cumulative = headers.is_cumulative(column) if cumulative is None else cumulative
    if cumulative is None and _hardly_falls(counts):
        message = _("The counts hardly ever fall. Are they running totals? Answer with {option.cumulative}.")
        raise NeedsAnswer(Message(message), choices=(True, False))
    if cumulative:
        counts = {place: _differences(totals, unit) for place, totals in counts.items()}
        notes.append(
            _("The counts are cumulative, so each period has its rise since the one before, if that is known.")
        )
    if negative := sum(value < 0 for own in counts.values() for value in own.values()):
        notes.append(_("Negative counts, which are corrections, were left out: {count:,}.").format(count=negative))
    kept = {place: {day: value for day, value in sorted(own.items()) if value >= 0} for place, own in counts.items()}
    if not any(kept.values()):
        raise BadInput(_("The table holds no counts."))
    return {place: own for place, own in kept.items() if own}


def _hardly_falls(counts: dict[str, Counts]) -> bool:
    """Totals may begin again each year, so the step into a new year is not looked at."""
    steps = [
        later - earlier
        for own in counts.values()
        for (day, earlier), (next_day, later) in pairwise(sorted(own.items()))
        if not _is_new_year(day, next_day)
    ]
    rises = sum(step for step in steps if step > 0)
    return len(steps) > 1 and rises > 0 and rises - sum(steps) <= _MOST_FALL * rises


def _is_new_year(day: date, next_day: date) -> bool:
    return day.year != next_day.year or day.isocalendar().year != next_day.isocalendar().year > day.year


def _differences(totals: Counts, unit: CaseUnit) -> Counts:
    found = {}
    for day, total in totals.items():
        if (later := next_period(unit, day)) in totals:
            begins_again = _is_new_year(day, later) and totals[later] < total / 2
            found[later] = totals[later] if begins_again else round(totals[later] - total, 9)
    return found


def _placed(counts: dict[str, Counts], region: str | None) -> dict[str, Counts]:
    if not region:
        return counts
    if (place := headers.place(region)) is None or set(counts) != {WHOLE_AREA}:
        raise BadInput(Message(_("{option.region} takes a province, and is for a table that names none.")))
    return {place: counts[WHOLE_AREA]}
