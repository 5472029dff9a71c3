"""The methods of a Study that take tables and networks out of it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Unpack

from ..base.choices import TableName, one_of
from ..base.errors import BadInput
from ..base.i18n import _
from ..base.progress import Progress
from ..export import formats, frames, graphs, sheets
from ..export.sheets import Options
from ..export.tables import TABLES
from ..store import database
from .study_file import StrPath, StudyFile

if TYPE_CHECKING:
    import pandas
    import polars

    from ..analysis.networks.graph import AnyGraph


def rows(study: StudyFile, kind: TableName, **options: Unpack[Options]) -> Iterator[dict[str, Any]]:
    """Streams a table, each row as a dictionary."""
    with database.reading(study.path) as db:
        yield from sheets.sheet(db, kind, **options).rows()


def to_pandas(study: StudyFile, kind: TableName, **options: Unpack[Options]) -> "pandas.DataFrame":
    """Gives a table as a pandas data frame."""
    with database.reading(study.path) as db:
        return frames.to_pandas(sheets.sheet(db, kind, **options))


def to_polars(study: StudyFile, kind: TableName, **options: Unpack[Options]) -> "polars.DataFrame":
    """Gives a table as a Polars data frame."""
    with database.reading(study.path) as db:
        return frames.to_polars(sheets.sheet(db, kind, **options))


def graph(study: StudyFile, **options: Unpack[Options]) -> "AnyGraph":
    """Gives a network between accounts as a `networkx.DiGraph`, or one of words as a `networkx.Graph`."""
    with database.reading(study.path) as db:
        return sheets.network(db, **options)[0]


def describe(study: StudyFile, kind: TableName | Literal["graph"] = "posts", **options: Unpack[Options]) -> str:
    """Says in a sentence or two what an export with these options rests on."""
    with database.reading(study.path) as db:
        return sheets.network(db, **options)[1] if kind == "graph" else sheets.sheet(db, kind, **options).statement


def export(
    study: StudyFile, kind: TableName | Literal["graph"], to: StrPath | BinaryIO, **options: Unpack[Options]
) -> int:
    """Writes a table or the `graph`, and returns the number of rows or edges.

    The extension picks the format. A stream gets JSON Lines, or GEXF. `on_progress` is told what `describe` says.
    """
    one_of((*TABLES, "graph"), kind, "kind")
    target: AbstractContextManager[BinaryIO]
    if isinstance(to, str | os.PathLike):
        if (path := Path(to).expanduser()).resolve() == study.path.resolve():
            raise BadInput(_("{path} is the study itself. Choose another name.").format(path=path))
        target = formats.output(path)
    else:
        path, target = Path("-.gexf" if kind == "graph" else "-.jsonl"), nullcontext(to)
    if kind == "graph":
        write_graph = formats.by_ending(path, graphs.WRITERS)
        with database.reading(study.path) as db, target as stream:
            graph, statement = sheets.network(db, **options)
            write_graph(stream, graph)
        count = graph.number_of_edges()
    else:
        write = formats.by_ending(path, formats.WRITERS)
        with database.reading(study.path) as db, target as stream:
            sheet = sheets.sheet(db, kind, **options)
            count, statement = write(stream, sheet), sheet.statement
    if study._on_progress:
        study._on_progress(Progress(notice=statement))
    return count
