"""Reading columns of all posts piece by piece, for work that Python does quicker than SQLite."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec import json

from ...base.spans import Span
from ..database import Connection
from ..read_ahead import read_ahead

IN_BOUNDS = "(posts.created_at, posts.id) >= (?, ?) AND (posts.created_at, posts.id) < (?, ?)"
SIZE = 10_000  # posts


def arrays(columns: Sequence[str]) -> str:
    """Gives SQL for one row with a JSON array for each column, which SQLite fills while Python does other work."""
    return ", ".join(f"CAST(json_group_array({column}) AS BLOB)" for column in columns)


def decoded(db: Connection, query: str, parameters: Iterable[Any]) -> Iterator[list[list[Any]]]:
    """Runs a query of `arrays` with each set of parameters, and gives its columns."""
    for row in read_ahead(db, (db.execute(query, given).fetchone() for given in parameters)):
        yield list(map(json.decode, row))


def bounds(db: Connection, span: Span, size: int) -> list[tuple[int | str, ...]]:
    """Cuts the posts of a span into pieces, oldest first, and gives the parameters of `IN_BOUNDS` for each."""
    query = f"""SELECT created_at, id FROM posts WHERE (created_at, id) >= (?, ?) AND created_at < {span.until:d}
                ORDER BY created_at, id LIMIT 1 OFFSET {size:d}"""
    starts = [(span.since, "")]
    while following := db.execute(query, starts[-1]).fetchone():
        starts.append(following)
    return [(*start, *end) for start, end in pairwise([*starts, (span.until, "")])]


def of_posts(db: Connection, columns: Sequence[str], where: str, joins: str = "") -> Iterator[list[list[Any]]]:
    """Gives these columns of the posts that meet a condition, in no particular order."""
    query = f"""SELECT {arrays(columns)} FROM posts NOT INDEXED {joins}
                WHERE posts.rowid > ?1 AND posts.rowid <= ?1 + {SIZE} AND {where}"""
    (last,) = db.execute("SELECT coalesce(max(rowid), 0) FROM posts").fetchone()
    return decoded(db, query, zip(range(0, last, SIZE)))
