"""The hits of a search, as its estimate and its weights need them."""

from collections.abc import Iterable, Iterator

from msgspec import json

from ...base.spans import Span
from ..database import Connection
from .selection import Selection

_HITS = "asked.list_id = ? AND asked.created_at >= ? AND asked.created_at < ?"


def times(db: Connection, list_id: int, span: Span) -> list[int]:
    """Gives the times of the hits that hold the word, oldest first."""
    query = f"SELECT json_group_array(created_at) FROM asked WHERE {_HITS} AND NOT loose"
    return sorted(json.decode(db.execute(query, (list_id, *span)).fetchone()[0], type=list[int]))


def count(db: Connection, list_id: int, span: Span) -> int:
    """Counts the hits that hold the word."""
    return int(db.execute(f"SELECT count(*) FROM asked WHERE {_HITS} AND NOT loose", (list_id, *span)).fetchone()[0])


def hits(db: Connection, list_id: int, spans: Iterable[Span], *, loose: bool = False) -> Iterator[tuple[str, int, int]]:
    """Gives the id, time and page of each hit that holds the word, or else of each loose one, oldest first."""
    query = (
        f"SELECT post_id, created_at, coalesce(reply_id, 0) FROM asked WHERE {_HITS} AND loose = ? ORDER BY created_at"
    )
    for span in spans:
        yield from db.execute(query, (list_id, *span, loose))


def texts(db: Connection, list_id: int, spans: Iterable[Span]) -> Iterator[tuple[str, int, str, str | None, bool]]:
    """Gives the id, time, text and quoted text of each hit that holds the word, and whether it is a repost."""
    query = f"""SELECT post_id, asked.created_at, posts.text,
                       (SELECT text FROM posts AS quoted WHERE quoted.id = posts.repost_of), is_repost
                FROM asked CROSS JOIN posts ON posts.id = post_id WHERE {_HITS} AND NOT loose"""
    for span in spans:
        yield from db.execute(query, (list_id, *span))


def selected(db: Connection, selection: Selection, spans: Iterable[Span]) -> Iterator[str]:
    """Gives the ids of the selected posts in these spans."""
    query = (
        f"SELECT id FROM posts INDEXED BY posts_by_time WHERE created_at >= ? AND created_at < ? AND {selection.sql}"
    )
    for span in spans:
        yield from (post_id for (post_id,) in db.execute(query, span))


def imported_weights(db: Connection, selection: Selection) -> Iterator[tuple[str, float]]:
    """Gives the selected posts that came from a file with a weight, unless a search of the selection has them too."""
    return db.execute(
        f"""SELECT posts.id, weight FROM (SELECT *, 0 AS loose FROM imported_weights) AS weighted
            CROSS JOIN posts ON posts.id = weighted.post_id WHERE {selection.hits} AND {selection.sql}
            AND NOT EXISTS (SELECT 1 FROM asked WHERE post_id = posts.id AND {selection.hits}
                            AND list_id IN (SELECT id FROM lists WHERE kind = 'search'))"""
    )


def drawn_places(db: Connection, selection: Selection, span: Span) -> list[tuple[str, str | None, int]]:
    """Gives the id, IP region and page of the selected hits that were drawn for a look-up, and have been looked up."""
    query = f"""SELECT id, ip_region, (SELECT coalesce(min(reply_id), 0) FROM asked WHERE post_id = posts.id)
                FROM posts INDEXED BY posts_by_time WHERE created_at >= ? AND created_at < ? AND {selection.sql}
                AND id IN (SELECT post_id FROM region_sample)
                AND NOT EXISTS (SELECT 1 FROM tasks WHERE key = 'region:' || posts.id)"""
    return db.execute(query, span).fetchall()
