"""The study's topics, and which posts match them."""

import zlib
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from ...base.query import Query, all_of, any_of, bracketed, none_of, parse
from ..database import Connection
from ..queries import pieces
from ..queries.selection import Selection, array, literals, numbers
from .articles import with_text

Texts = tuple[str, str, str | None]  # a post's id, its text and its original's, each with its article
Match = tuple[int, str, str, str]  # a row of `matches`

FILTER = "topic:"  # before the topic's name, in a list that holds only matching posts

_ORIGINALS = "LEFT JOIN posts AS originals ON originals.id = posts.repost_of"
_COLUMNS = "posts.id", with_text("posts"), with_text("originals")
_TEXTS = f"SELECT {', '.join(_COLUMNS)} FROM posts {_ORIGINALS}"


class Topic(NamedTuple):
    """Represents a named filter. Each of its `words` and `excluded` is a query in canonical form, often one word."""

    name: str
    words: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    needs_all: bool = False

    @property
    def query(self) -> Query:
        """Gives the whole topic as one query."""
        return _whole_query(self)


def stored(db: Connection) -> dict[int, Topic]:
    """Gives the study's own topics by their ids."""
    return {topic_id: _topic(*row) for topic_id, *row in db.execute("SELECT * FROM topics ORDER BY id")}


@lru_cache(256)  # the topics are loaded for every page that is saved
def _topic(name: str, words: str, excluded: str, needs_all: int) -> Topic:
    wanted, unwanted = (tuple(bracketed(parse(line)) for line in lines.splitlines()) for lines in (words, excluded))
    return Topic(name, wanted, unwanted, bool(needs_all))


@lru_cache(256)
def _whole_query(topic: Topic) -> Query:
    wanted = (all_of if topic.needs_all else any_of)(map(parse, topic.words))
    return all_of([wanted, none_of(map(parse, topic.excluded))])


def add(db: Connection, topic: Topic) -> int:
    """Stores a topic without its matches, and gives its id."""
    row = (topic.name, "\n".join(topic.words), "\n".join(topic.excluded), topic.needs_all)
    return db.execute("INSERT INTO topics VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0


def remove(db: Connection, topic_id: int) -> None:
    """Deletes a topic with its matches."""
    clear_topic(db, topic_id)
    db.execute("DELETE FROM topics WHERE id = ?", (topic_id,))


def names_in_filters(db: Connection) -> list[str]:
    """Gives the names of the topics by which timelines were collected."""
    filters = db.execute("SELECT DISTINCT filter FROM lists WHERE filter GLOB ?", (f"{FILTER}*",))
    return [chosen.removeprefix(FILTER) for (chosen,) in filters]


def texts(db: Connection, clues: Collection[str] | None) -> Iterable[Texts]:
    """Gives the texts of all posts, also of those that are only quoted, since they may be asked for later.

    Texts that hold none of the `clues` are left out.
    """
    # Not begun until it is read, since making a temporary table in between would abort it.
    yield from db.execute(f"{_TEXTS} WHERE {_holds_any(clues)}")


def timeline_texts(db: Connection, clues: Collection[str] | None, timelines: Selection) -> Iterable[Texts]:
    """Gives the same for just the posts of a selection of timelines."""
    owners = f"SELECT subject FROM lists WHERE id IN ({numbers(timelines.lists or ())})"
    during = timelines.during("posts.created_at")
    # The cheaper tests come first. Without `iif`, SQLite would look up the lists of every post.
    wanted = f"posts.user_id IN ({owners}) AND {during} AND iif({_holds_any(clues)}, {timelines.asked}, 0)"
    for piece in pieces.of_posts(db, _COLUMNS, wanted, _ORIGINALS):
        yield from zip(*piece, strict=True)


def _holds_any(clues: Collection[str] | None) -> str:
    tests = [f"instr({table}.text, {literals([clue])})" for table in ("posts", "originals") for clue in clues or ()]
    return f"({' OR '.join(tests)} OR posts.article_id > '' OR originals.article_id > '')" if tests else "1"


def texts_to_match_again(db: Connection, post_ids: Iterable[str]) -> list[Texts]:
    """Gives the texts of these posts, of their originals, and of the reposts of any whose text is new.

    A popular original comes again with every page of its reposts, so its text's checksum is remembered.
    """
    ids = set(post_ids)
    quoted = db.execute(
        f"""SELECT id, {with_text("posts")}, checksum FROM posts LEFT JOIN quoted_texts ON post_id = id
           WHERE id IN (SELECT value FROM json_each(?1) UNION SELECT repost_of FROM json_each(?1)
                        JOIN posts ON posts.id = value)
             AND EXISTS (SELECT 1 FROM posts AS reposts WHERE reposts.repost_of = posts.id)""",
        (array(ids),),
    )
    changed = {post_id: now for post_id, text, before in quoted if (now := zlib.crc32(text.encode())) != before}
    db.executemany("INSERT OR REPLACE INTO quoted_texts VALUES (?, ?)", changed.items())
    return db.execute(
        f"""{_TEXTS} WHERE posts.id IN (SELECT value FROM json_each(?))
                        OR posts.repost_of IN (SELECT value FROM json_each(?))""",
        (array(ids | changed.keys()), array(changed)),
    ).fetchall()


def clear_matches(db: Connection, post_ids: Iterable[str]) -> None:
    """Deletes the matches of these posts, before they are worked out again."""
    db.execute(
        "DELETE FROM matches WHERE topic_id IN (SELECT id FROM topics) AND post_id IN (SELECT value FROM json_each(?))",
        (array(post_ids),),
    )


def save_matches(db: Connection, matches: Iterable[Match]) -> None:
    """Stores which posts match which topics."""
    db.executemany("INSERT INTO matches VALUES (?, ?, ?, ?)", matches)


def clear_topic(db: Connection, topic_id: int) -> None:
    """Removes all of a topic's matches, before they are worked out again."""
    db.execute("DELETE FROM matches WHERE topic_id = ?", (topic_id,))


def drafts(db: Connection) -> dict[int, str]:
    """Gives the query of each draft that this connection holds, by its id."""
    if not db.execute("SELECT 1 FROM temp.sqlite_master WHERE name = 'drafts'").fetchone():
        return {}
    return dict(db.execute("SELECT id, query FROM temp.drafts"))


def save_draft(db: Connection, topic_id: int, query: str, post_ids: Iterable[str]) -> None:
    """Keeps the matches of a topic that is not stored, whose id is below zero, for as long as the connection lasts."""
    (only_reads,) = db.execute("PRAGMA query_only").fetchone()
    db.execute("PRAGMA query_only = OFF")  # it would also forbid a temporary table, which is no part of the study
    try:
        db.execute("CREATE TEMP TABLE IF NOT EXISTS drafts (id INTEGER PRIMARY KEY, query TEXT NOT NULL)")
        db.execute(f"CREATE TEMP TABLE draft_{-topic_id} (post_id TEXT PRIMARY KEY) WITHOUT ROWID")
        db.executemany(f"INSERT OR IGNORE INTO draft_{-topic_id} VALUES (?)", zip(post_ids))
        db.execute("INSERT INTO temp.drafts VALUES (?, ?)", (topic_id, query))
    finally:
        db.execute(f"PRAGMA query_only = {only_reads}")
