"""Translating between queries and the searches that the site can do.

The site knows one kind of search: words parted by spaces, all of which must occur. So each alternative of a query is
a search of its own. Its subject, under which its hits and coverage are kept, has one of two forms:

    流感 发烧                 just what the site is asked; every word is literal, whatever signs it holds
    “bird flu” -“广告”        a query with each word in curly quotes, where there is more to check than the site can

For the second, the site is asked for the required words, and hits that fail the rest are loose hits.
"""

from contextlib import suppress
from functools import lru_cache

from ..errors import BadInput
from ..i18n import _, printable
from .parsing import MOST_WORDS, parse
from .tree import Query, all_of, word
from .writing import canonical, written


def searches(query: Query) -> list[str]:
    """Gives the subjects of the searches that together find exactly the query's posts."""
    for alternative in query.alternatives:
        if not alternative.required:
            message = _("Weibo cannot search for “{text}”: give a word that the posts must hold as well.")
            raise BadInput(message.format(text=printable(canonical(alternative), 60)))
    return list(dict.fromkeys(map(_subject, query.alternatives)))


@lru_cache(MOST_WORDS)
def of_search(subject: str) -> Query:
    """Gives the query that a search's subject stands for. Never `parse` a subject: its words may be literal."""
    if subject.startswith("“"):
        with suppress(BadInput):
            if _subject(query := parse(subject)) == subject:
                return query
    return all_of(map(word, subject.split()))


def site_words(subject: str) -> str:
    """Gives what to send to the site for a search with this subject."""
    return " ".join(of_search(subject).required)


def is_plain(subject: str) -> bool:
    """Tells whether a subject is just what the site is asked, with no phrase or exclusion left to check."""
    return not subject.startswith("“") or site_words(subject) == subject


def is_found_by(alternative: Query, subject: str) -> bool:
    """Tells whether a complete search with this subject holds every post that fits one of a query's `alternatives`.

    It does if it asked for nothing beyond the alternative. Parts of words do not count, since the site may cut a
    text into words otherwise: a search for 流感 does not vouch for 禽流感.
    """
    return of_search(subject).demanded <= alternative.implied


def _subject(alternative: Query) -> str:
    if all(part.kind == "word" and " " not in part.word for part in alternative.conditions):
        return " ".join(alternative.required)
    words_first = all_of(sorted(alternative.conditions, key=lambda part: part.kind != "word"))
    return written(words_first, lambda literal: f"“{literal.replace('”', '””')}”")
