"""A study: one SQLite file, and all that can be done with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .. import api
from .study_file import StudyFile

if TYPE_CHECKING:
    from .cases import StudyCases
    from .labels import StudyLabels
    from .themes import StudyThemes
    from .words import StudyWords

Function = TypeVar("Function", bound=Callable[..., Any])


class _LazyMethod:
    """Stands in a class for a function whose module is loaded at first use, so that a call pays only for its own."""

    def __init__(self, find: Callable[[], Any]) -> None:
        self._find = find

    def __get__(self, study: object, owner: type | None = None) -> Any:
        return self._find().__get__(study, owner)


def _method(find: Callable[[], Function]) -> Function:
    return cast(Function, _LazyMethod(find))


class Study(StudyFile):
    """Represents a study file, and collects into it or takes results out. It holds no file open between calls.

    What is not given comes from the WEITRAWL_* variables. `on_progress` is called on another thread.

    A bare date is a whole day in Beijing time, which both `since` and `until` include. A date with a time is an
    instant, which `until` excludes.
    """

    # Each method is a function in the module of its subject. A family of methods is a class behind a property.

    # Collecting
    search = _method(lambda: api.collecting.search)
    count = _method(lambda: api.counting.count)
    users = _method(lambda: api.collecting.users)
    supertopics = _method(lambda: api.collecting.supertopics)
    posts = _method(lambda: api.collecting.posts)
    crawl = _method(lambda: api.collecting.crawl)
    hot = _method(lambda: api.collecting.hot)
    resume = _method(lambda: api.collecting.resume)
    cancel = _method(lambda: api.collecting.cancel)
    rebuild = _method(lambda: api.depositing.rebuild)
    watch = _method(lambda: api.watching.watch)
    media = _method(lambda: api.media.media)
    estimate = _method(lambda: api.estimates.estimate)
    strips = _method(lambda: api.strips.strips)
    retry = _method(lambda: api.strips.retry)

    # Changing what it holds
    import_files = _method(lambda: api.importing.import_files)
    preview_import = _method(lambda: api.importing.preview_import)
    reparse = _method(lambda: api.collecting.reparse)
    remove = _method(lambda: api.removing.remove)
    forget = _method(lambda: api.forgetting.forget)
    add_topic = _method(lambda: api.topics.add_topic)
    remove_topic = _method(lambda: api.topics.remove_topic)
    topics = _method(lambda: api.topics.list_topics)

    # Taking results out
    export = _method(lambda: api.findings.export)
    rows = _method(lambda: api.findings.rows)
    to_pandas = _method(lambda: api.findings.to_pandas)
    to_polars = _method(lambda: api.findings.to_polars)
    graph = _method(lambda: api.findings.graph)
    describe = _method(lambda: api.findings.describe)
    report = _method(lambda: api.report.report)
    deposit = _method(lambda: api.depositing.deposit)

    # Reading posts
    find_posts = _method(lambda: api.exploring.find_posts)
    post = _method(lambda: api.exploring.post)
    comments_on = _method(lambda: api.exploring.comments_on)
    repost_tree = _method(lambda: api.exploring.repost_tree)

    @property
    def cases(self) -> "StudyCases":
        """Gives the study's official counts."""
        return api.cases.StudyCases(self)

    @property
    def labels(self) -> "StudyLabels":
        """Gives the study's codebooks, samples, labels and classifiers."""
        return api.labels.StudyLabels(self)

    @property
    def themes(self) -> "StudyThemes":
        """Gives the themes of the study's posts and comments."""
        return api.themes.StudyThemes(self)

    @property
    def words(self) -> "StudyWords":
        """Gives the study's dictionary and stop words."""
        return api.words.StudyWords(self)
