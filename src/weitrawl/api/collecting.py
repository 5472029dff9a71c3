"""The methods of a Study that ask the site."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from msgspec.structs import replace

from ..analysis.selection.filter_options import Filters, PostFilters
from ..base.choices import Follow, Names, Via, one_of
from ..base.errors import BadInput, concerning
from ..base.i18n import _
from ..base.messages import Message
from ..base.tasks import Job, Subject
from ..inputs import commands, post_lists
from ..inputs.period import Moment
from ..store import database
from ..store.collecting import frontier, second_passes, tasks
from . import from_study as selected
from .status import Status
from .study_file import StrPath, StudyFile

if TYPE_CHECKING:
    from ..crawl.reparsing import Reparsed

_DEEPEST = 10
_FOLLOW = {"following": ("following",), "followers": ("followers",), "both": ("following", "followers")}


class Costs(TypedDict, total=False):
    """Lists the keywords that every method which collects posts takes."""

    full_text: bool  # default True: a request for each long post
    full_originals: bool  # default False: a request for each long quoted original
    articles: bool  # default False: a request for each article that a post carries
    max_pages: int | None  # for each list
    via: Via | None  # the only front to use


class AuthorOptions(Costs, PostFilters, total=False):
    """Lists the further keywords of `users`: the costs, and the filters that go with `from_study`."""


class PostOptions(Costs, Filters, total=False):
    """Lists the further keywords of `posts`: the costs, and the filters that go with `from_study`."""


def search(
    study: StudyFile,
    *words: str | Iterable[str],
    since: Moment | None = None,
    until: Moment | None = None,
    originals_only: bool = False,
    deep: bool = False,
    again: bool = False,
    topic: str | None = None,
    ip_region: int | Literal["all"] | None = None,
    **costs: Unpack[Costs],
) -> Status:
    """Collects every post that matches. Each word is a search of its own."""
    job = _job(
        "search",
        commands.words(words) if words or not topic else (),
        since,
        until,
        costs,
        fronts=("weibo.com", "weibo.cn"),
    )
    sample = commands.sample_size(ip_region)
    return study._collect(
        replace(job, originals_only=originals_only, deep=deep, again=again, topic=topic, ip_region=sample)
    )


def users(
    study: StudyFile,
    *accounts: Names,
    from_file: StrPath | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    topic: str | None = None,
    details: bool = False,
    again: bool = False,
    posts: bool = True,
    from_study: bool = False,
    **costs: Unpack[AuthorOptions],
) -> Status:
    """Collects profiles and timelines. An account is an id, a name or a link.

    `from_study` adds the authors of the study's posts that pass the filters, among them the dates and the topic.
    """
    filters = selected.take_filters(costs, from_study=from_study)
    subjects = commands.account_subjects(accounts, from_file)
    if from_study:
        authors = selected.authors(study.path, filters | {"since": since, "until": until, "topic": topic})
        subjects = tuple(dict.fromkeys((*subjects, *authors)))
    if not subjects:
        raise BadInput(
            Message(_("Name at least one account."), advice=_("Or give a list with {option.from_file}.")),
            "accounts",
        )
    return study._collect(
        replace(_job("users", subjects, since, until, costs), topic=topic, details=details, again=again, posts=posts)
    )


def supertopics(
    study: StudyFile,
    *supertopics: Names,
    since: Moment | None = None,
    until: Moment | None = None,
    topic: str | None = None,
    again: bool = False,
    **costs: Unpack[Costs],
) -> Status:
    """Collects the posts of super-topics (超话). A super-topic is a link, an id or its exact name.

    With `topic`, only the posts on that topic are kept, and the rest are counted.
    """
    if not (subjects := commands.supertopic_subjects(supertopics)):
        raise BadInput(_("Name at least one super-topic."), "supertopics")
    job = _job("supertopics", subjects, since, until, costs, fronts=("weibo.com",))
    return study._collect(replace(job, topic=topic, again=again))


def posts(
    study: StudyFile,
    *posts: Names,
    from_file: StrPath | None = None,
    comments: bool = False,
    reposts: bool = False,
    likes: bool = False,
    from_study: bool = False,
    min_comments: int | None = None,
    min_reposts: int | None = None,
    **costs: Unpack[PostOptions],
) -> Status:
    """Collects posts, and what was said under them. A post is an id, a short id or a link.

    An article's link brings the article, and the post with which it was published.

    `from_file` is a list or a table of posts. Those that have gone are the job's `unavailable` gaps.
    `from_study` takes the study's posts, or those of them that pass the filters.
    """
    filters = selected.take_filters(costs, from_study=from_study)
    lists = tuple(kind for kind, wanted in {"comments": comments, "reposts": reposts, "likes": likes}.items() if wanted)
    with concerning("from_file"):
        listed = [] if from_file is None else post_lists.read_list(Path(from_file).expanduser())
    job = _job("posts", commands.post_or_article_subjects([*posts, listed]), None, None, costs)
    if not job.subjects and not from_study:
        raise BadInput(Message(_("Name at least one post, or use {option.from_study}.")), "posts")
    if from_study and not lists and not job.articles:
        message = _(
            "{option.from_study} needs {option.comments}, {option.reposts}, {option.likes} or {option.articles}."
        )
        raise BadInput(Message(message))
    if not from_study and (min_comments, min_reposts) != (None, None):
        message = _("{option.min_comments} and {option.min_reposts} need {option.from_study}.")
        raise BadInput(Message(message), "from_study")
    if job.via == "weibo.cn" and (reposts or likes):
        raise BadInput(Message(_("Reposts and likes cannot be read on weibo.cn."), advice=_("Leave out {option.via}.")))
    if filters:
        if job.subjects:
            raise BadInput(_("Filters choose among the study's posts. Collect the named posts on their own."), "posts")
        job = replace(job, subjects=selected.posts(study.path, filters), is_narrowed=True)
    return study._collect(
        replace(job, lists=lists, from_study=from_study, min_comments=min_comments, min_reposts=min_reposts)
    )


def crawl(
    study: StudyFile,
    *accounts: Names,
    from_file: StrPath | None = None,
    channels: str | Iterable[str] = (),
    depth: int = 1,
    follow: Follow = "following",
    max_users: int | None = None,
    min_followers: int | None = None,
    topic: str | None = None,
    posts: bool = True,
    since: Moment | None = None,
    until: Moment | None = None,
    **costs: Unpack[Costs],
) -> Status:
    """Walks the follow network breadth-first. Without seeds it starts from the general hot channel's authors."""
    seeds = commands.account_subjects(accounts, from_file) + commands.channel_subjects(channels)
    if not 0 <= depth <= _DEEPEST:
        raise BadInput(Message(_("{option.depth} must be from 0 to {most}."), most=_DEEPEST))
    job = replace(
        _job("crawl", seeds or commands.channel_subjects("general"), since, until, costs),
        depth=depth,
        lists=_FOLLOW[one_of(_FOLLOW, follow, "follow")],
        max_users=commands.at_least(1, max_users, "max_users"),
        min_followers=commands.at_least(0, min_followers, "min_followers"),
        posts=posts,
        topic=topic,
    )
    return study._collect(job)


def hot(study: StudyFile, *, via: Via | None = None) -> Status:
    """Stores a snapshot of the hot list."""
    return study._collect(_job("hot", (), None, None, {"via": via}, fronts=("weibo.com", "m.weibo.cn")))


def resume(study: StudyFile, *jobs: int) -> Status:
    """Finishes what is pending, and retries what failed: of all jobs, or of those with these numbers in `status`."""
    return study._collect(jobs)


def cancel(study: StudyFile, job: int) -> None:
    """Drops what is left of an unfinished job, by its number in `status`. What it collected stays."""
    with database.writing(study.path) as db, database.transaction(db):
        frontier.finish(db, job)
        second_passes.give_up(db, job)
        if not tasks.remove_job(db, job):
            raise BadInput(_("There is no unfinished job number {number}.").format(number=job))


def reparse(study: StudyFile) -> "Reparsed":
    """Rebuilds the records from the kept replies. Sends nothing."""
    from ..crawl.reparsing import reparse

    with database.writing(study.path) as db:
        return reparse(db)


def _job(
    command: str,
    subjects: tuple[Subject, ...],
    since: Moment | None,
    until: Moment | None,
    costs: Costs,
    fronts: tuple[str, ...] = ("weibo.com", "m.weibo.cn", "weibo.cn"),
) -> Job:
    if unknown := costs.keys() - Costs.__optional_keys__:
        raise TypeError(f"{command}() got an unexpected keyword argument {unknown.pop()!r}")
    start, end = commands.bounds(since, until)
    commands.at_least(1, costs.get("max_pages"), "max_pages")
    if (via := costs.get("via")) is not None:
        one_of(fronts, via, "via")
        if via != "weibo.com" and (costs.get("articles") or any(subject.kind == "article" for subject in subjects)):
            raise BadInput(Message(_("Articles can be read only on weibo.com."), advice=_("Leave out {option.via}.")))
    return Job(command=command, subjects=subjects, since=start, until=end, **costs)
