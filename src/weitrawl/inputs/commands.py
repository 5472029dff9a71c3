"""Checking what a command was given, before anything is changed."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..base import beijing, query
from ..base.choices import Names
from ..base.errors import BadInput, concerning
from ..base.i18n import _, printable
from ..base.messages import Message, option
from ..base.tasks import ALL, Subject
from ..site import links
from ..site.links import Kind
from . import link_advice, period
from .period import Moment

_LONGEST_SEARCH = 100  # characters
_MISTYPED_OPTION = re.compile("[—–－-]+[A-Za-z].*|since|until")
_SHORT_ID = re.compile("[0-9A-Za-z]{8,10}")


def queries(given: Iterable[str | Iterable[str]]) -> list[query.Query]:
    """Reads the queries that a search was given."""
    texts = [text.strip() for text in _flat(given)]
    for text in texts or [""]:
        if not text.strip("#＃"):
            raise BadInput(_('Give a word to search for. Put a hashtag in quotes, as in "#登革热#".'))
        # It would be searched as typed, and find nothing or far too much.
        if _MISTYPED_OPTION.fullmatch(text) and len(texts) > 1:
            raise BadInput(_("“{text}” looks like an option. Start it with two plain hyphens: --").format(text=text))
        link_advice.refuse_links(text)
    return list(map(query.parse, texts))


def words(given: Iterable[str | Iterable[str]]) -> tuple[Subject, ...]:
    """Turns the queries that a search was given into the searches that the site can do."""
    subjects = query.searches(query.any_of(queries(given)))
    for asked in map(query.site_words, subjects):
        if len(asked) > _LONGEST_SEARCH:
            raise BadInput(_("“{text}” is too long to search for, or is not text.").format(text=printable(asked, 40)))
    return tuple(Subject("word", subject) for subject in subjects)


def search_reading(given: Iterable[str | Iterable[str]]) -> str:
    """Says how the queries of a search were read, for the user to check before requests are spent."""
    whole = query.any_of(queries(given))
    subjects = query.searches(whole)
    sentence = _("Looking for {posts}.") if len(subjects) == 1 else _("Looking for {posts}, in {count:,} searches.")
    sentence = sentence.format(posts=query.describe(whole), count=len(subjects))
    if all(map(query.is_plain, subjects)):
        return sentence
    note = _("{reading} Weibo knows only plain words, so hits that fail the rest are kept but not counted.")
    return note.format(reading=sentence)


def account_subjects(given: Iterable[Names], from_file: str | os.PathLike[str] | None) -> tuple[Subject, ...]:
    """Checks the accounts that were named or listed in a file, and gives each once as a subject."""
    from . import accounts  # loads the readers of spreadsheets

    wanted = [accounts.Wanted(accounts.read_one(text)) for text in _flat(given)]
    if from_file is not None:
        with concerning("from_file"):
            wanted += accounts.read_list(Path(from_file))
    return tuple(dict.fromkeys(Subject(str(target.kind), target.value, since) for target, since in wanted))


def post_subjects(given: Iterable[Names]) -> tuple[Subject, ...]:
    """Checks the posts that were named, and gives each once as a subject."""
    return tuple(Subject("post", post_id) for post_id in dict.fromkeys(map(_post_id, _flat(given))))


def post_or_article_subjects(given: Iterable[Names]) -> tuple[Subject, ...]:
    """Checks the posts and articles that were named, and gives each once as a subject."""

    def subject(text: str) -> Subject:
        target = links.read(text.strip())
        if target and target.kind is Kind.ARTICLE:
            return Subject(str(target.kind), target.value)
        return Subject("post", _post_id(text))

    return tuple(dict.fromkeys(map(subject, _flat(given))))


def supertopic_subjects(given: Iterable[Names]) -> tuple[Subject, ...]:
    """Checks the super-topics that were given by link, id or name, and gives each once as a subject."""
    return tuple(dict.fromkeys(_supertopic(text.strip()) for text in _flat(given)))


def _supertopic(text: str) -> Subject:
    target = links.read(text)
    if target and target.kind is Kind.SUPERTOPIC:
        return Subject(str(target.kind), target.value)
    if links.leads_to_weibo(text):
        raise link_advice.wrong_link(text)
    name = links.supertopic_name(text)
    if not name or not name.isprintable() or len(name) > _LONGEST_SEARCH or links.is_link(text):
        raise BadInput(_("“{text}” is not a super-topic's name or link.").format(text=printable(text, 80)))
    return Subject("supertopic_name", name)


def channel_subjects(given: Names) -> tuple[Subject, ...]:
    """Gives each named hot channel once as a subject."""
    return tuple(Subject("channel", name) for name in dict.fromkeys(name.strip() for name in _flat([given])))


def sample_size(value: int | str | None) -> int | None:
    """Reads the size of a sample of IP regions, which is a number or `all`."""
    if value is None or str(value).lower() == "all":
        return None if value is None else ALL
    if not str(value).isdecimal() or not int(value):
        raise BadInput(Message(_("{option.ip_region} takes the size of the sample, or all.")))
    return int(value)


def _post_id(text: str) -> str:
    text = text.strip()
    target = links.read(text)
    if target and target.kind is Kind.POST:
        return target.value
    if _SHORT_ID.fullmatch(text) and not text.isdigit():
        with suppress(ValueError):
            return links.post_id(text)
    if links.leads_to_weibo(text) and target and target.kind is not Kind.ARTICLE:
        raise link_advice.wrong_link(text)
    raise BadInput(_("“{text}” is not a post's id, short id or link.").format(text=printable(text, 80)))


def bounds(since: Moment | None, until: Moment | None) -> tuple[int | None, int | None]:
    """Checks a period, and gives its first second and the first second after it. None leaves that end open."""
    with concerning("since"):
        start = None if since is None else period.since(since)
    with concerning("until"):
        end = None if until is None else period.until(until)
    if start is not None and start > time.time():
        raise BadInput(Message(_("{option.since} lies in the future. Dates are in Beijing time.")))
    if end is not None and end <= beijing.WEIBO_LAUNCH:
        raise BadInput(Message(_("{option.until} lies before August 2009, when Weibo began.")))
    if start is not None and end is not None and start >= end:
        raise BadInput(Message(_("{option.since} must come before {option.until}.")), "until")
    return start, end


def at_least(least: int, value: int | None, parameter: str) -> int | None:
    """Checks the lower limit of a number, which was given as the library's keyword `parameter`."""
    if value is not None and value < least:
        raise BadInput(Message(_("{name} must be at least {least}."), name=option(parameter), least=least))
    return value


def _flat(given: Iterable[Names]) -> list[str]:
    """Arguments may be single values or lists of them, such as a column of a data frame."""
    return [
        str(item)
        for value in given
        for item in ([value] if isinstance(value, str) or not isinstance(value, Iterable) else value)
    ]
