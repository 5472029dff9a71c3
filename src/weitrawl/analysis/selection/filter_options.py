"""The table of filters: how each is read from what a person gives, where it applies, and how it is stated."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple, TypedDict, Unpack

from ...base import list_kinds, provinces
from ...base.choices import Names, one_of
from ...base.errors import BadInput, concerning
from ...base.i18n import _, printable
from ...base.labels import Unit
from ...base.messages import Message, option
from ...base.phrases import either, span_text
from ...base.spans import BEGINNING, FOREVER, Span
from ...inputs import commands
from ...inputs.period import Moment
from ...site.links import Kind
from ...store.collecting import jobs
from ...store.content import supertopics
from ...store.database import Connection
from ...store.queries import filter_lookups, graph_queries, series
from ...store.queries.selection import ChosenPost, ChosenSource, Selection
from ..cleaning import exclusions
from ..labels import label_filter
from ..themes import theme_filter
from .naming import Naming
from .sources import source_names
from .topic_filter import read_topics, topics_text

PLACES_UNKNOWN, LABELS_UNKNOWN = "places_unknown", "labels_unknown"

Texts = str | Iterable[str]


class PostFilters(TypedDict, total=False):
    """Lists the keywords that select posts, and that no collecting method has for a purpose of its own."""

    matching: Texts | None  # all of these queries
    originals_only: bool
    region: Texts | None  # any of these IP regions
    post: Names | None  # any of these posts, with its reposts
    source: Texts | None  # any of search, timelines, supertopic, reposts, post and import; or one, as search:流感
    exclude: Texts | None  # duplicates, ads, organisations or reposts
    label: Texts | None  # all of these, each as NAME=VALUE
    theme: Names | None  # any of these themes, by number or name


class Filters(PostFilters, total=False):
    """Lists the keywords that select posts. A post must pass them all, and most take one value or several."""

    topic: Texts | None  # all of these topics or searched words
    since: Moment | Iterable[Moment] | None
    until: Moment | Iterable[Moment] | None
    accounts: Names | None  # any of these authors: ids, names or links


class Records(Enum):
    """Says what the rows of a result are, which decides the filters that apply to it."""

    POSTS = auto()
    AUTHORS = auto()  # of the selected posts
    REPOSTS = auto()
    COMMENTS = auto()
    TEXTS = auto()  # posts and comments together
    LIKES = auto()
    FOLLOWS = auto()
    HOT_WORDS = auto()
    COVERAGE = auto()


class Undecided(NamedTuple):
    """Describes the rows that a filter cannot judge. They are left out, which makes a count a lower bound."""

    reason: str  # in a trend's `reasons`
    why: Callable[[], str]  # that reason in words
    sentence: Callable[[], str]  # with {count} and {all}


class Filter(NamedTuple):
    """Describes one filter."""

    field: str  # of Selection
    parameters: tuple[str, ...]  # of Filters
    read: Callable[..., object]  # takes a connection and each parameter's values as a list; gives the field's value
    text: Callable[[Any, Naming], str]  # states the field's value, as one clause
    records: tuple[Records, ...]
    undecided: Undecided | None = None


def _read_dates(_db: Connection, starts: list[Moment | None], ends: list[Moment | None]) -> Span:
    spans = [commands.bounds(since, until) for since in starts or [None] for until in ends or [None]]
    return Span(max(since or BEGINNING for since, _end in spans), min(until or FOREVER for _start, until in spans))


def read_accounts(db: Connection, accounts: list[str | int]) -> tuple[int, ...]:
    """Finds the ids of accounts that are given by id, name or link."""
    ids = []
    for kind, value in ((subject.kind, subject.value) for subject in commands.account_subjects(accounts, None)):
        if kind == Kind.NAME:
            found = graph_queries.account_named(db, value) or jobs.alias_of(db, f"@{value}")
        else:
            found = value if kind == Kind.UID else jobs.alias_of(db, f"weibo.com/{value}")
        if found is None:
            raise BadInput(_("The study knows no account “{name}”.").format(name=printable(value, 40)))
        ids.append(int(found))
    return tuple(dict.fromkeys(ids))


def read_supertopic(db: Connection, text: str) -> str:
    """Finds the id of a super-topic that is given by id, name or link."""
    (subject,) = commands.supertopic_subjects([text])
    if found := subject.value if subject.kind == Kind.SUPERTOPIC else supertopics.named(db, subject.value):
        return found
    raise BadInput(_("The study knows no single super-topic “{name}”.").format(name=printable(text, 40)))


def _read_regions(db: Connection, names: list[str]) -> tuple[str, ...]:
    regions = []
    for name in (str(given).strip() for given in names):
        province = provinces.find(name)
        if not province and not (name.isprintable() and filter_lookups.holds_region(db, name)):
            message = _("“{name}” is neither a province nor a region of the study's posts. Write 广东 or Guangdong.")
            raise BadInput(message.format(name=printable(name, 40)))
        regions.append(province.name if province else name)
    return tuple(dict.fromkeys(regions))


def _read_cascades(db: Connection, posts: list[str | int]) -> tuple[ChosenPost, ...]:
    cascades = []
    for subject in commands.post_subjects(posts):
        if (cascade := filter_lookups.cascade(db, subject.value)) is None:
            raise BadInput(_("The study holds no post {id}.").format(id=subject.value))
        cascades.append(cascade)
    return tuple(cascades)


def _read_sources(db: Connection, names: list[str]) -> tuple[ChosenSource, ...]:
    kinds, chosen = source_names(), []
    for name, _colon, one in (given.partition(":") for given in names):
        kind = kinds[one_of(kinds, name, "source")]
        subject = read_supertopic(db, one) if one and list_kinds.get(kind).about is list_kinds.About.SUPERTOPIC else one
        if subject and (kind, subject) not in (listing[:2] for listing in series.post_lists(db).values()):
            raise BadInput(_("The study has no source “{name}”.").format(name=printable(f"{name}:{subject}", 60)))
        chosen.append(ChosenSource(kind, subject or None))
    return tuple(dict.fromkeys(chosen))


def _sources_text(chosen: tuple[ChosenSource, ...], naming: Naming) -> str:
    names = (
        f"{list_kinds.get(kind).label()} {naming.subject(kind, subject)}" if subject else source_text(kind)
        for kind, subject in chosen
    )
    return _("collected through {sources}").format(sources=either(names))


def source_text(kind: str) -> str:
    """Names all lists of a kind, for the middle of a sentence."""
    heading = list_kinds.get(kind).heading()
    return heading[:1].lower() + heading[1:]


_OF_POSTS = (Records.POSTS, Records.AUTHORS, Records.REPOSTS)
_OF_TEXTS = (*_OF_POSTS, Records.COMMENTS, Records.TEXTS)
_UNDER_POSTS = (*_OF_TEXTS, Records.LIKES)

# In the order in which a sentence states them.
FILTERS = (
    Filter("topics", ("topic", "matching"), read_topics, topics_text, _UNDER_POSTS),
    Filter(
        "span",
        ("since", "until"),
        _read_dates,
        lambda span, _naming: _("dated {period}").format(period=span_text(span)),
        (*_OF_TEXTS, Records.HOT_WORDS, Records.COVERAGE),
    ),
    Filter(
        "accounts",
        ("accounts",),
        read_accounts,
        lambda ids, naming: _("of the account {names}").format(names=either(naming.account(str(one)) for one in ids)),
        (*_UNDER_POSTS, Records.FOLLOWS, Records.COVERAGE),
    ),
    Filter(
        "originals_only",
        ("originals_only",),
        lambda _db, _given: True,
        lambda _value, _naming: _("without reposts"),
        (Records.POSTS, Records.AUTHORS),
    ),
    Filter(
        "regions",
        ("region",),
        _read_regions,
        lambda names, naming: _("with the IP region {names}").format(names=either(map(naming.region, names))),
        _OF_TEXTS,
        Undecided(
            PLACES_UNKNOWN,
            lambda: _("some posts have no known place"),
            lambda: _("Left out for lack of a known place: {count:,} of {all:,}."),
        ),
    ),
    Filter(
        "cascades",
        ("post",),
        _read_cascades,
        lambda posts, naming: _("in the cascade of the post {ids}").format(
            ids=either(naming.post(post.id, None) for post in posts)
        ),
        _UNDER_POSTS,
    ),
    Filter("sources", ("source",), _read_sources, _sources_text, _OF_POSTS),
    Filter("exclusions", ("exclude",), exclusions.read, lambda names, _naming: exclusions.clause(names), _UNDER_POSTS),
    Filter(
        "labels",
        ("label",),
        label_filter.read,
        lambda filters, _naming: label_filter.clause(filters),
        _UNDER_POSTS,
        Undecided(
            LABELS_UNKNOWN,
            lambda: _("some posts have no label yet"),
            lambda: _("Left out for lack of a label: {count:,} of {all:,}."),
        ),
    ),
    Filter("themes", ("theme",), theme_filter.read, theme_filter.clause, _UNDER_POSTS),
)


def select(db: Connection, records: Records = Records.POSTS, what: str = "", **filters: Unpack[Filters]) -> Selection:
    """Turns the filters that a person gave into a Selection, which holds only on this connection.

    A filter that does not apply to these `records` is refused in the name of `what`, since it must not seem to work.
    """
    if strays := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(strays)!r}")
    fields: dict[str, Any] = {}
    for one in FILTERS:
        values = [_as_list(filters.get(parameter)) for parameter in one.parameters]
        if given := next((name for name, value in zip(one.parameters, values, strict=True) if value), None):
            if records not in one.records:
                raise not_applicable(given, what)
            with concerning(given):
                fields[one.field] = one.read(db, *values)
    for wanted in fields.get("labels", ()):
        if wanted.unit == "comments" and records not in (Records.COMMENTS, Records.TEXTS):
            message = _("The codebook {name} labels comments, so it filters only comments, labels, flags and shares.")
            raise BadInput(message.format(name=wanted.name), "label")
    for theme in fields.get("themes", ()):
        if theme.unit == "comments" and records not in (Records.COMMENTS, Records.TEXTS):
            raise BadInput(
                _("{key} is a theme of the comments, so it filters only comments.").format(key=theme.key), "theme"
            )
    return Selection(**fields)


def records_of(unit: Unit) -> Records:
    """Gives the records of a finding about the posts alone, or about the comments alone."""
    return Records.POSTS if unit == "posts" else Records.COMMENTS


def narrowed(selection: Selection, records: Records) -> Selection:
    """Gives the selection with only those of its filters that apply to these records."""
    return selection.without(*(one.field for one in FILTERS if records not in one.records))


def parameters_for(records: Records) -> list[str]:
    """Gives the keywords of the filters that apply to these records."""
    return [parameter for one in FILTERS if records in one.records for parameter in one.parameters]


def not_applicable(parameter: str, what: str) -> BadInput:
    """Makes the error for an option that would do nothing."""
    return BadInput(Message(_("{name} does not apply to {kind}."), name=option(parameter), kind=what))


def _as_list(value: object) -> list[Any]:
    if value is None or value is False:
        return []
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
