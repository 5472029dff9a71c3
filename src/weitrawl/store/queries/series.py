"""The lists that hold posts, and the selected posts counted over time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import json

from ...base import list_kinds
from ...base.beijing import DAY, HOUR, midnight
from ...base.coverage import Listing
from ...base.spans import Span
from ..database import Connection
from . import pieces
from .selection import EVERYTHING, Selection, all_of, array, literals, numbers

_IN_LISTS = "list_id IN (SELECT value FROM json_each(?1))"
_ACCOUNTS = 500  # whose timelines are read at a time


class Entries(NamedTuple):
    """Holds selected posts as columns. A post comes once for each list that it is on."""

    lists: list[int]
    posts: list[int]  # rowids
    authors: list[str | None]
    are_reposts: list[int]


def post_lists(db: Connection, selection: Selection = EVERYTHING) -> dict[int, Listing]:
    """Gives the lists that the selection takes posts from, by id. Those with a period count even while empty."""
    by_time = list_kinds.names(holds=list_kinds.Holds.POSTS, by_time=True)
    rows = db.execute(
        f"""SELECT * FROM (SELECT id AS list_id, kind, subject, filter, 0 AS loose FROM lists
                           WHERE kind IN ({literals(by_time)}) OR EXISTS (SELECT 1 FROM asked WHERE list_id = lists.id)
                              OR id IN (SELECT list_id FROM list_periods))
            WHERE {selection.hits}"""
    )
    return {list_id: Listing(*listing) for list_id, *listing, _loose in rows}


def searches(db: Connection) -> dict[int, str]:
    """Gives the words of every list that was asked for by its words, by the list's id."""
    kinds = literals(list_kinds.names(about=list_kinds.About.WORD))
    return dict(db.execute(f"SELECT id, subject FROM lists WHERE kind IN ({kinds}) ORDER BY id"))


def first_and_last(db: Connection, lists: Iterable[int]) -> list[int]:
    """Gives times among which are that of the oldest post seen in these lists, and the second after the newest."""
    row = db.execute(
        f"""SELECT min((SELECT min(created_at) FROM asked WHERE list_id = lists.id)),
                   min((SELECT min(created_at) FROM passed_over WHERE list_id = lists.id)),
                   max((SELECT max(created_at) FROM asked WHERE list_id = lists.id)) + 1
            FROM lists WHERE id IN ({numbers(lists)})"""
    ).fetchone()
    return [moment for moment in row if moment is not None]


def reach_of_posts(db: Connection, selection: Selection, known: Span) -> Span:
    """Widens a span until it holds every selected post. Only the posts outside it are looked at."""

    def farthest(outside: str, order: str) -> list[int]:
        query = f"""SELECT created_at FROM posts INDEXED BY posts_by_time WHERE {outside} AND {selection.sql}
                    ORDER BY created_at {order} LIMIT 1"""
        return [moment for (moment,) in db.execute(query)]

    first, last = farthest(f"created_at < {known.since:d}", "ASC"), farthest(f"created_at >= {known.until:d}", "DESC")
    return Span(min([known.since, *first]), max([known.until, *(moment + 1 for moment in last)]))


def list_periods(db: Connection, lists: Iterable[int]) -> dict[int, list[Span]]:
    """Gives the periods that lists without coverage by time stand for: as stored, or else the days of their posts."""
    periods = defaultdict(list)
    wanted = numbers(lists)
    for list_id, since, until in db.execute(f"SELECT * FROM list_periods WHERE list_id IN ({wanted})"):
        periods[list_id].append(Span(since, until))
    rows = db.execute(
        f"""SELECT id, (SELECT min(created_at) FROM asked WHERE list_id = lists.id),
                   (SELECT max(created_at) FROM asked WHERE list_id = lists.id) FROM lists WHERE id IN ({wanted})"""
    )
    days = {key: [Span(midnight(first), midnight(last) + DAY)] for key, first, last in rows if first is not None}
    return days | periods


def reposts_read_until(db: Connection, list_id: int, post_id: str) -> int | None:
    """Gives the time up to which a post's list shows its reposts. None if it shows none."""
    row = db.execute(
        """SELECT max(created_at + 1, coalesce((SELECT at FROM replies WHERE id = reply_id), 0)) FROM asked
           WHERE list_id = ? AND post_id != ? ORDER BY created_at DESC LIMIT 1""",
        (list_id, post_id),
    ).fetchone()
    return row[0] if row else None


def entries(db: Connection, selection: Selection, spans: Sequence[Span]) -> Iterator[tuple[int, Entries]]:
    """Reads the selected posts of adjoining spans in pieces, oldest first, each with the index of its span.

    The caller picks among the lists, which is cheaper than having SQLite do so anew for every piece.
    """
    if not spans:
        return
    joins, rest = selection.without("span").joined("posts.id")
    query = f"""SELECT {pieces.arrays(("posts.created_at", "list_id", "posts.rowid", "user_id", "is_repost"))}
                FROM posts INDEXED BY posts_by_time {joins} CROSS JOIN asked ON asked.post_id = posts.id
                WHERE {pieces.IN_BOUNDS} AND NOT loose AND {all_of(rest.post_conditions().values())}"""
    ends = [span.until for span in spans]
    bounds = pieces.bounds(db, Span(spans[0].since, ends[-1]).within(selection.span), pieces.SIZE)
    for times, *columns in pieces.decoded(db, query, bounds):
        first = 0
        while first < len(times):
            index = bisect_right(ends, times[first])
            end = bisect_left(times, ends[index], first)
            yield index, Entries(*(column[first:end] for column in columns))
            first = end


def undecided(db: Connection, selection: Selection, field: str, *, of_comments: bool = False) -> tuple[int, int]:
    """Counts the rows that one filter cannot judge, such as those without a place, and all that pass the others."""
    others = selection.without(field)
    conditions = selection.comment_conditions() if of_comments else selection.post_conditions()
    rows = f"comments WHERE {others.comments}" if of_comments else f"posts WHERE {others.sql}"
    lacking, size = db.execute(f"SELECT total(({conditions[field]}) IS NULL), count(*) FROM {rows}").fetchone()
    return int(lacking), size


def undecided_by_hour(db: Connection, selection: Selection, field: str) -> Iterable[tuple[int, int, int]]:
    """Gives the same two counts of posts for each hour, after the start of that hour."""
    return db.execute(
        f"""SELECT created_at - created_at % {HOUR}, sum(({selection.post_conditions()[field]}) IS NULL), count(*)
            FROM posts WHERE {selection.without(field).sql} GROUP BY 1"""
    )


def hours(db: Connection, selection: Selection, among: Iterable[str] | None = None) -> list[int]:
    """Gives the hour since 1970 of each selected post, or of just those `among` these ids."""
    few = "1" if among is None else "posts.id IN (SELECT value FROM json_each(:ids))"
    query = f"SELECT json_group_array(created_at / {HOUR}) FROM posts WHERE {few} AND {selection.sql}"
    return json.decode(db.execute(query, {"ids": array(among or ())}).fetchone()[0], type=list[int])


def panel_hours(db: Connection, selection: Selection) -> Iterator[list[int]]:
    """Gives, in pieces, the hours of all posts that the selection's timelines showed in its dates, kept or not."""
    where = f"WHERE {_IN_LISTS} AND {selection.during('created_at')}"
    seen = (
        f"SELECT post_id, created_at FROM asked {where} UNION ALL SELECT post_id, created_at FROM passed_over {where}"
    )
    accounts = db.execute(
        f"""SELECT group_concat(id), count(*) > 1 OR filter != '' FROM lists
            WHERE id IN ({numbers(selection.lists or ())}) GROUP BY subject"""
    ).fetchall()
    plain = [lists for lists, may_repeat in accounts if not may_repeat]
    groups = [(",".join(plain[first : first + _ACCOUNTS]), False) for first in range(0, len(plain), _ACCOUNTS)]
    for lists, may_repeat in (*groups, *(account for account in accounts if account[1])):
        once = "GROUP BY post_id" * may_repeat
        query = f"SELECT json_group_array(created_at / {HOUR}) FROM (SELECT * FROM ({seen}) {once})"
        yield json.decode(db.execute(query, (f"[{lists}]",)).fetchone()[0])
