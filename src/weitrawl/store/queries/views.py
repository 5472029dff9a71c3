"""The study as tables to read. They come in batches of columns, which are much cheaper to convert than rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..content.articles import text_of
from ..database import Connection
from . import pieces
from .selection import Selection, numbers

Batch = dict[str, Sequence[Any]]

BATCH_ROWS = 5000
_NOT_EXPORTED = {"clips", "missing_at", "missing_notice", "text_edits", "text_at", "first_seen_at"}
CACHE_KIB = 2**16  # for queries that look things up all over a table


class Counts(NamedTuple):
    """Holds the counts that `status` shows."""

    posts: int
    loose: int
    truncated: int
    users: int
    requests: int
    unread_replies: int


def counts(db: Connection) -> Counts:
    """Counts the study's posts, accounts, requests and unread replies."""
    asked, loose, *others = db.execute(
        """SELECT (SELECT count(*) FROM (SELECT DISTINCT post_id FROM asked)),
                  (SELECT count(DISTINCT post_id) FROM asked AS hit INDEXED BY asked_loose WHERE loose
                      AND NOT EXISTS (SELECT 1 FROM asked WHERE post_id = hit.post_id AND NOT loose)),
                  (SELECT count(*) FROM posts INDEXED BY posts_cut WHERE truncated
                      AND EXISTS (SELECT 1 FROM asked WHERE post_id = posts.id)),
                  (SELECT count(*) FROM users), (SELECT coalesce(sum(requests), 0) FROM jobs),
                  (SELECT count(*) FROM replies WHERE problem IS NOT NULL)"""
    ).fetchone()
    return Counts(asked - loose, loose, *others)


def count_posts(db: Connection, selection: Selection) -> int:
    """Counts the selected posts."""
    return int(db.execute(f"SELECT count(*) FROM posts WHERE {selection.sql}").fetchone()[0])


def posts(db: Connection, selection: Selection, *, whole_originals: bool = False) -> Iterator[Batch]:
    """Gives the selected posts, oldest first, each with its author's name and its original, and with loose hits.

    `hits` are the ids of its lists, below zero where the hit is loose. `matches` are its rows of that table.
    """
    topics = numbers(topic_id for (topic_id,) in db.execute("SELECT id FROM topics"))
    matches = f"""(SELECT group_concat(topic_id || char(9) || own_words || char(9) || quoted_words, char(13))
                   FROM matches WHERE topic_id IN ({topics}) AND post_id = posts.id)"""
    stored = (name for (name,) in db.execute("SELECT name FROM pragma_table_info('posts')"))
    quoted = ["text", "truncated", "user_id", "created_at"]
    quoted += ["pictures", "video_url", "source", "reposts", "comments", "likes", "edits"] if whole_originals else []
    columns = {
        **{name: f"posts.{name}" for name in stored if name not in _NOT_EXPORTED},
        **{f"repost_{name}": f"originals.{name}" for name in quoted},
        "article_id": "nullif(posts.article_id, '')",
        "article_text": text_of("posts"),
        "repost_article_text": text_of("originals"),
        "user_name": "users.name",
        "repost_user_name": "quoted.name",
        "matches": matches if topics else "NULL",
        "hits": "(SELECT group_concat(iif(loose, -list_id, list_id)) FROM asked WHERE post_id = posts.id)",
    }
    query = f"""SELECT {pieces.arrays(list(columns.values()))}
                FROM posts INDEXED BY posts_by_time
                LEFT JOIN users ON users.id = posts.user_id
                LEFT JOIN posts AS originals ON originals.id = posts.repost_of
                LEFT JOIN users AS quoted ON quoted.id = originals.user_id
                WHERE {pieces.IN_BOUNDS} AND {replace(selection, with_loose=True).without("span").sql}"""
    db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
    for values in pieces.decoded(db, query, pieces.bounds(db, selection.span, BATCH_ROWS)):
        batch: Batch = dict(zip(columns, values, strict=True))
        if batch["id"]:
            yield batch


def users(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of accounts. With a filter on posts, they are the authors of those posts."""
    everyone = replace(selection, accounts=()) == Selection()
    where = selection.by("id") if everyone else f"id IN (SELECT user_id FROM posts WHERE {selection.sql})"
    return batches(db, f"SELECT * FROM users WHERE {where} ORDER BY id")


def comments(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of comments."""
    return batches(
        db,
        f"""SELECT comments.*, coalesce(name, user_name) AS user_name FROM comments
            LEFT JOIN users ON users.id = user_id LEFT JOIN imported_comments ON comment_id = comments.id
            WHERE {selection.comments} ORDER BY post_id, created_at, comments.id""",
    )


def articles(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of articles: those that the selected posts, or their originals, carry."""
    carried = f"""EXISTS (SELECT 1 FROM posts AS holder
                          CROSS JOIN posts ON posts.id = holder.id OR posts.repost_of = holder.id
                          WHERE holder.article_id = articles.id AND holder.article_id > ''
                            AND {replace(selection, with_loose=True).sql})"""
    # One that was asked for by its link may have no post that could be read.
    named = "published_in IS NULL OR published_in IN (SELECT subject FROM lists WHERE kind = 'post')"
    return batches(
        db,
        f"""SELECT articles.*, published_in AS post_id, title_text AS title, name AS user_name,
                   'https://weibo.com/ttarticle/p/show?id=' || articles.id AS url
            FROM articles LEFT JOIN users ON users.id = user_id
            WHERE {carried} OR ({selection == Selection():d} AND ({named})) ORDER BY created_at, articles.id""",
    )


def likes(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of likes."""
    return batches(
        db,
        f"""SELECT likes.*, name AS user_name FROM likes LEFT JOIN users ON id = user_id
            WHERE {selection.likes} ORDER BY 1, 2""",
    )


def edges(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of who follows whom."""
    return batches(
        db,
        f"""SELECT edges.*, follower.name AS follower_name, followee.name AS followee_name FROM edges
            LEFT JOIN users AS follower ON follower.id = follower_id
            LEFT JOIN users AS followee ON followee.id = followee_id WHERE {selection.edges} ORDER BY 1, 2""",
    )


def hot(db: Connection, selection: Selection) -> Iterator[Batch]:
    """Gives the rows of the table of the hot list."""
    return batches(db, f"SELECT * FROM hot WHERE {selection.during('at')} ORDER BY at, position")


def pseudonym_key(db: Connection) -> bytes:
    """Gives the secret from which the study's pseudonyms are made."""
    return bytes(db.execute("SELECT key FROM pseudonym_key").fetchone()[0])


def batches(db: Connection, query: str) -> Iterator[Batch]:
    """Runs a query, and gives its result in batches of columns."""
    db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
    cursor = db.execute(query)
    names = [column[0] for column in cursor.description]
    while rows := cursor.fetchmany(BATCH_ROWS):
        yield dict(zip(names, zip(*rows, strict=True), strict=True))
