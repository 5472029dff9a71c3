"""Matching a new topic against all posts without holding up a collector.

The scan reads the study as it was at its start, and keeps its matches aside. Meanwhile other writers list the posts
that they save. One short transaction then stores the topic with its matches, and matches the listed posts again.
"""

import os
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from ..database import Connection, transaction
from ..queries.selection import array
from .topics import Match

_LONGEST = 3600  # seconds; after a scan that was killed, posts are listed no longer than this
_BATCH = 10_000


def begin(db: Connection) -> str:
    """Asks other writers to list the posts that they save from now on. Gives the token that `finish` needs."""
    token = os.urandom(8).hex()
    with transaction(db):
        _clear(db)
        db.execute("INSERT INTO topic_scan VALUES (?, ?)", (token, int(time.time()) + _LONGEST))
    return token


def note_saved(db: Connection, post_ids: list[str]) -> None:
    """Lists posts that were just saved, if a scan is running."""
    if db.execute("SELECT 1 FROM topic_scan WHERE ends_at > ?", (time.time(),)).fetchone():
        db.execute("INSERT OR IGNORE INTO saved_during_scan SELECT value FROM json_each(?)", (array(post_ids),))


def keep_aside(db: Connection, matches: Iterator[Match]) -> None:
    """Holds a scan's matches for this connection alone, in place of any earlier ones."""
    db.execute("CREATE TEMP TABLE IF NOT EXISTS scanned (post_id TEXT, own_words TEXT, quoted_words TEXT)")
    db.execute("DELETE FROM temp.scanned")
    while batch := [match[1:] for match in islice(matches, _BATCH)]:
        db.execute("SAVEPOINT aside")  # or each row would be a transaction
        db.executemany("INSERT INTO temp.scanned VALUES (?, ?, ?)", batch)
        db.execute("RELEASE aside")


def finish(db: Connection, token: str) -> Iterable[str] | None:
    """Ends a scan, and gives the posts that were saved during it. None if it ran out or another took its place."""
    if not db.execute("SELECT 1 FROM topic_scan WHERE token = ? AND ends_at > ?", (token, time.time())).fetchone():
        return None
    saved = [post_id for (post_id,) in db.execute("SELECT post_id FROM saved_during_scan")]
    _clear(db)
    return saved


def store_matches(db: Connection, topic_id: int) -> None:
    """Stores the matches that were kept aside, apart from those of posts that have been removed since."""
    db.execute("DELETE FROM quoted_texts")  # so that the reposts of an original saved meanwhile are matched again
    db.execute(
        """INSERT INTO matches SELECT ?, post_id, own_words, quoted_words FROM temp.scanned
           WHERE EXISTS (SELECT 1 FROM posts WHERE id = post_id) ORDER BY post_id""",
        (topic_id,),
    )


def _clear(db: Connection) -> None:
    db.execute("DELETE FROM topic_scan")
    db.execute("DELETE FROM saved_during_scan")
