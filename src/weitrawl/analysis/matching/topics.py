"""Topics: named keyword filters over all of a study's posts, stored and future."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import count

from ...base.errors import BadInput
from ...base.folding import fold
from ...base.i18n import _, language, printable
from ...base.messages import Message
from ...base.query import Query, any_of, canonical, searches
from ...store.collecting import jobs
from ...store.content import topic_scan
from ...store.content import topics as store
from ...store.content.topics import Match, Texts, Topic
from ...store.database import Connection, transaction
from ...store.queries.selection import Selection
from .word_finder import Finder, clues

# These ids stand for a ready topic as long as the study does not hold it.
READY = {
    -1: Topic("mosquito", ("登革热", "疟疾", "疟原虫", "乙脑", "乙型脑炎", "丝虫病")),
    -2: Topic("influenza", ("流感", "感冒", "发烧", "咳嗽")),
}
ALIASES = {"蚊媒传染病": "mosquito", "流感": "influenza", "流感样症状": "influenza"}

_passing_ids = count(min(READY) - 1, -1)


def title(name: str) -> str:
    """Gives what a reader is shown for a topic's name. A ready topic has one in each language, which also names it."""
    if language() != "zh":
        return name
    return {ready: alias for alias, ready in ALIASES.items()}.get(name, name)


class Matcher:
    """Decides which topics a post belongs to. It knows the topics as they were when it was loaded."""

    def __init__(self, stored: Mapping[int, Topic]) -> None:
        self.stored = dict(stored)
        names = {topic.name for topic in stored.values()}
        self.topics = self.stored | {key: topic for key, topic in READY.items() if topic.name not in names}
        ids = {topic.name: key for key, topic in self.topics.items()}
        self._ids = {alias: ids[name] for alias, name in ALIASES.items()} | ids
        self._queries = {key: topic.query for key, topic in self.topics.items()}

    @classmethod
    def load(cls, db: Connection) -> "Matcher":
        """Cheap enough to call for every page."""
        return _matcher(tuple(store.stored(db).items()))

    def id_of(self, name: str) -> int:
        if name not in self._ids:
            names = ", ".join(topic.name for topic in self.topics.values())
            message = _("There is no topic “{name}”. Use one of: {names}.")
            advice = _("Or make it with {command.topic_add}.")
            raise BadInput(Message(message, advice=advice, name=printable(name, 40), names=names), "topic")
        return self._ids[name]

    def words_of(self, name: str) -> list[str]:
        """Gives the subjects of the searches for a topic. Its excluded words are left to the topic itself."""
        return searches(self.topics[self.id_of(name)]._replace(excluded=()).query)

    def accepts(self, name: str, text: str, original_text: str | None) -> bool:
        """Tells whether a post with these texts belongs to the topic."""
        return self._queries[self.id_of(name)].accepts(self._finder.find(text) | self._finder.find(original_text))

    def match_posts(self, db: Connection, post_ids: Iterable[str]) -> None:
        """Call it after saving posts. It also takes care of their originals, and of the reposts that quote them."""
        post_ids = list(post_ids)
        topic_scan.note_saved(db, post_ids)
        if self.stored:
            texts = store.texts_to_match_again(db, post_ids)
            store.clear_matches(db, (row[0] for row in texts))
            store.save_matches(db, _matches(texts, {key: self._queries[key] for key in self.stored}, self._finder))

    @cached_property
    def _finder(self) -> Finder:
        return _finder_for(self._queries.values())


def _matches(texts: Iterable[Texts], queries: Mapping[int, Query], finder: Finder | None = None) -> Iterator[Match]:
    """The rows of `matches` for these posts. A `finder` that is given must know all the words of the queries."""
    find = (finder or _finder_for(queries.values())).find
    find_in_original = lru_cache(4096)(find)
    wanted = {key: frozenset(query.wanted) for key, query in queries.items()}

    @lru_cache(4096)
    def fitting(own: frozenset[str], quoted: frozenset[str]) -> list[tuple[int, str, str]]:
        return [
            (key, "\n".join(sorted(own & wanted[key])), "\n".join(sorted(quoted & wanted[key])))
            for key, query in queries.items()
            if query.accepts(own | quoted)
        ]

    for post_id, text, original_text in texts:
        for key, own_words, quoted_words in fitting(find(text), find_in_original(original_text)):
            yield key, post_id, own_words, quoted_words


def _finder_for(queries: Iterable[Query]) -> Finder:
    return Finder(word for query in queries for word in query.words)


def defined(name: str, words: tuple[str, ...], excluded: tuple[str, ...], *, needs_all: bool) -> Topic:
    """Makes a topic from a user's entries, and checks it. Without words, a ready topic's name stands for its own."""
    if not words:
        ready = next((topic for topic in READY.values() if topic.name == ALIASES.get(name, name)), None)
        if ready is None:
            raise BadInput(
                Message(_("Give the topic at least one word."), advice=_("Or give a list with {option.from_file}.")),
                "words",
            )
        name, words = ready.name, ready.words
    if both := set(map(fold, words)) & set(map(fold, excluded)):
        raise BadInput(_("“{word}” is both wanted and excluded.").format(word=min(both)))
    topic = Topic(name, words, excluded, needs_all)
    if topic.query.accepts(frozenset()):
        message = _("This topic would take posts that hold none of its words. Leave a word out like this: {example}")
        raise BadInput(message.format(example="流感 -广告"))
    return topic


def ensure(db: Connection, name: str) -> str:
    """Stores a ready topic at its first use. Returns the topic's own name, which differs from an alias.

    A Matcher loaded before this does not keep the new topic's matches up to date.
    """
    matcher = Matcher.load(db)
    topic = matcher.topics[matcher.id_of(name)]
    add(db, topic)
    return topic.name


def add(db: Connection, topic: Topic, *, replace: bool = False) -> None:
    """Stores a topic and matches all posts against it. Adding the same topic again changes nothing.

    With `replace` its posts are matched afresh even then. A collector may run meanwhile; see `topic_scan`.
    """
    if _own_id(db, topic, replace=replace) and not replace:
        return

    def scan() -> None:
        topic_scan.keep_aside(db, _matches(store.texts(db, clues(topic.query)), {0: topic.query}))

    token = topic_scan.begin(db)
    scan()
    with transaction(db):
        if (saved_meanwhile := topic_scan.finish(db, token)) is None:
            scan()
        if topic_id := _own_id(db, topic, replace=replace):
            store.clear_topic(db, topic_id)
        else:
            for key, other in store.stored(db).items():
                if other.name == topic.name:
                    store.remove(db, key)
            topic_id = store.add(db, topic)
        topic_scan.store_matches(db, topic_id)
        Matcher.load(db).match_posts(db, saved_meanwhile or ())


def _own_id(db: Connection, topic: Topic, *, replace: bool) -> int | None:
    """The id under which just this topic is stored. Refuses if another one of its name may not give way to it."""
    for topic_id, other in store.stored(db).items():
        if other == topic:
            return topic_id
        if other.name == topic.name:
            if not replace:
                message = _("There is already a topic “{name}” with other words.")
                advice = _("To change it, use {option.replace}.")
                raise BadInput(Message(message, advice=advice, name=topic.name), "name")
            _refuse_if_in_use(db, topic_id)
    return None


def remove(db: Connection, name: str) -> None:
    """Removes a stored topic, unless timelines were collected by it. Its posts stay."""
    with transaction(db):
        matcher = Matcher.load(db)
        topic_id = matcher.id_of(name)
        if topic_id not in matcher.stored:
            raise BadInput(_("“{name}” is built in and cannot be removed.").format(name=name))
        _refuse_if_in_use(db, topic_id)
        store.remove(db, topic_id)


def _refuse_if_in_use(db: Connection, topic_id: int) -> None:
    matcher = Matcher.load(db)
    name = matcher.topics[topic_id].name
    if topic_id in map(matcher.id_of, store.names_in_filters(db)):
        raise BadInput(
            _(
                "Timelines were collected with the topic “{name}”, and their coverage holds only for its present "
                "words. Add a topic with another name."
            ).format(name=name)
        )
    # A crawl may be running that has not reached its first timeline yet.
    if any(started.job.topic == name and started.job.command != "search" for started in jobs.unfinished(db)):
        message = _("An unfinished job collects by the topic “{name}”. Finish or cancel it first.")
        raise BadInput(message.format(name=name))


def prepared(db: Connection, name: str) -> int:
    """Gives a topic's id for a Selection. It writes nothing: a ready topic is matched for this connection alone."""
    matcher = Matcher.load(db)
    topic_id = matcher.id_of(name)
    if topic_id not in matcher.stored and topic_id not in store.drafts(db):
        _save_drafts(db, {topic_id: matcher.topics[topic_id].query})
    return topic_id


def drafts(db: Connection, queries: Iterable[Query]) -> list[int]:
    """Matches queries that are no topics, and gives an id for a Selection for each. It writes nothing to the study.

    One pass over the texts serves them all, and a query that this connection has matched before costs nothing.
    """
    asked = [(canonical(query), query) for query in queries]
    ids = {text: topic_id for topic_id, text in store.drafts(db).items()}
    new = {}
    for text, query in asked:
        if text not in ids:
            ids[text] = next(_passing_ids)
            new[ids[text]] = query
    if new:
        _save_drafts(db, new)
    return [ids[text] for text, _query in asked]


def fitting_in_timelines(db: Connection, query: Query, timelines: Selection) -> list[str]:
    """Gives the ids of the posts that fit a query, among those of these timelines."""
    return [match[1] for match in _matches(store.timeline_texts(db, clues(query), timelines), {0: query})]


def _save_drafts(db: Connection, queries: Mapping[int, Query]) -> None:
    post_ids: dict[int, list[str]] = {topic_id: [] for topic_id in queries}
    for topic_id, post_id, _own, _quoted in _matches(store.texts(db, clues(any_of(queries.values()))), queries):
        post_ids[topic_id].append(post_id)
    for topic_id, query in queries.items():
        store.save_draft(db, topic_id, canonical(query), post_ids[topic_id])


@lru_cache(4)
def _matcher(stored: tuple[tuple[int, Topic], ...]) -> Matcher:
    return Matcher(dict(stored))
