"""What a job would cost, before it starts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NoReturn

from msgspec.structs import replace

from ..analysis import work_left
from ..analysis.matching.topics import Matcher
from ..base import pacing
from ..base.choices import one_of
from ..base.exchange import Front
from ..base.progress import Progress
from ..base.tasks import Job, Subject
from ..base.time_left import NOTHING_LEFT, TimeLeft
from ..store.collecting import dry_run
from . import collecting, counting
from .study_file import StudyFile

_MOST_TO_ASK = 40
_COMMANDS: dict[str, Callable[..., object]] = {
    method.__name__: method
    for method in (
        counting.count,
        collecting.search,
        collecting.users,
        collecting.supertopics,
        collecting.posts,
        collecting.crawl,
        collecting.hot,
    )
}
_LISTED = {"search": Front.SEARCH, "posts": Front.COM}  # the commands whose lists show their length only when read
_PAGES_FOR_1000 = {"search": 100, "posts": 50}


@dataclass(frozen=True)
class Estimate:
    """Holds the cost of a call that has not been made.

    The site tells how much there is only once it is asked. Until then `left` has no range, `requests` and `seconds`
    are the least, and for a search or a post's lists each 1,000 records add the other two.
    """

    requests: int
    seconds: float
    requests_per_1000: int | None = None
    seconds_per_1000: float | None = None
    left: TimeLeft = NOTHING_LEFT  # with the range, and the words whose hours overflow the site's cap


def estimate(
    study: StudyFile,
    command: Literal["count", "search", "users", "supertopics", "posts", "crawl", "hot"],
    *subjects: Any,
    ask_site: bool = False,
    **options: Any,
) -> Estimate:
    """Says what a collecting call would cost, given the name of its method and then its arguments.

    It checks the arguments and changes nothing. It sends nothing either, unless `ask_site` lets it make the call's
    first requests, 40 at most, to learn its size. That size is of the whole call, whatever the study holds.
    """
    from ..crawl.collecting import start

    try:
        _COMMANDS[one_of(_COMMANDS, command, "command")](_Drafting(study.path), *subjects, **options)
    except _Drafted as drafted:
        job = drafted.job
    pace = study.settings.pace
    with dry_run.rolled_back(study.path, study.settings.source) as db:
        (started,) = start(db, job)
        left = work_left.time_left(db, [started], pace)
        on_topic = Matcher.load(db).words_of(started.job.topic) if started.job.topic and command == "search" else []
    if ask_site and not left.is_known:
        words = tuple(Subject("word", word) for word in on_topic)
        left = _tried(study, replace(job, subjects=job.subjects + words, topic=None))
    if not left.is_known and command in _LISTED:
        pages = _PAGES_FOR_1000[command]
        return Estimate(left.requests, left.seconds, pages, pacing.duration({_LISTED[command]: pages}, pace), left)
    return Estimate(left.requests, left.seconds, left=left)


def _tried(study: StudyFile, job: Job) -> TimeLeft:
    """Begins the job in a study that is thrown away, and stops as soon as its size is known."""
    from ..crawl.collecting import collect

    def stop_when_sized(progress: Progress) -> None:
        if progress.requests and (progress.left.is_known or progress.requests >= _MOST_TO_ASK):
            raise _Sized(progress.left, progress.requests)

    with TemporaryDirectory() as folder:
        try:
            left, spent = NOTHING_LEFT, collect(Path(folder, "trial.db"), job, study.settings, stop_when_sized)
            sent = spent.requests if spent else 0
        except _Sized as sized:
            left, sent = sized.args
    seconds = pacing.duration({_LISTED.get(job.command, Front.COM): sent}, study.settings.pace)
    return left.plus(sent, seconds)


class _Sized(Exception):
    pass


class _Drafted(Exception):
    def __init__(self, job: Job) -> None:
        self.job = job


class _Drafting(StudyFile):
    """Reads a command's arguments as the command does, and stops where that would begin to collect."""

    def _collect(self, job: Job | Sequence[int]) -> NoReturn:
        assert isinstance(job, Job)
        raise _Drafted(job)
