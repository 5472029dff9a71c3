"""Taking a search, an account, a post or an imported file out of a study."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from ..analysis.selection.filter_options import Texts, read_accounts, read_supertopic
from ..base import list_kinds, query
from ..base.choices import Names
from ..base.coverage import Listing
from ..base.errors import BadInput, concerning
from ..base.i18n import _, printable
from ..base.list_kinds import About
from ..base.phrases import quoted
from ..base.tasks import Subject
from ..inputs import commands
from ..store import database
from ..store.collecting import jobs
from ..store.content import source_removal
from ..store.content import supertopics as supertopic_names
from ..store.database import Connection
from .study_file import StudyFile

_MOST_NAMES_OFFERED = 12


@dataclass(frozen=True)
class Removal:
    """Tells what `remove` took out of a study, or would take out."""

    lists: tuple[Listing, ...]
    posts: int  # that no export holds any more
    posts_kept: int  # that were on these lists, but are also on another
    accounts: int
    comments: int


class _Undo(Exception):
    """Rolls a dry run back."""


def remove(
    study: StudyFile,
    *,
    searches: Texts = (),
    accounts: Names = (),
    posts: Names = (),
    files: Texts = (),
    supertopics: Texts = (),
    dry_run: bool = False,
) -> Removal:
    """Remove searches, accounts, super-topics, posts or imported files from the study, with all that only they brought.

    Their coverage, unfinished work and raw replies go too, and they can be collected again. A post that another list
    also holds stays; to erase a person, use `forget`. With `dry_run`, it only tells what would go.
    """
    from ..crawl import plans

    with database.writing(study.path) as db, suppress(_Undo), database.transaction(db):
        held, unfinished = source_removal.lists(db), jobs.unfinished(db)
        chosen: dict[int, Listing] = {}
        for parameter, given, find in (
            ("searches", searches, _search_lists),
            ("accounts", accounts, _account_lists),
            ("posts", posts, _post_lists),
            ("supertopics", supertopics, _supertopic_lists),
            ("files", files, _file_lists),
        ):
            with concerning(parameter):
                for name in map(str, [given] if isinstance(given, str | int) else given):
                    chosen |= find(db, held, name)
        if not chosen:
            raise BadInput(_("Name at least one search, account, post or imported file."))
        removal = Removal(tuple(chosen.values()), *source_removal.remove(db, chosen, _is_among(db, chosen.values())))
        for started in unfinished:
            plans.after_removal(db, started.id)
        if dry_run:
            raise _Undo
    return removal


def _search_lists(_db: Connection, held: dict[int, Listing], text: str) -> dict[int, Listing]:
    """The search as it was typed; or else what `search` would make of the text, in any script or case."""
    searches = _about(held, About.WORD)
    if found := _with_subjects(searches, {text}):
        return found
    for subject in commands.words([text]):
        wanted = query.of_search(subject.value).key
        alike = {one.subject for one in searches.values() if query.of_search(one.subject).key == wanted}
        if not alike:
            raise _not_held(_("The study has no search for “{name}”."), subject.value, searches)
        found |= _with_subjects(searches, {subject.value} if subject.value in alike else alike)
    return found


def _account_lists(db: Connection, held: dict[int, Listing], text: str) -> dict[int, Listing]:
    """Its timeline, profile and follow lists, and the files of its posts."""
    (uid,) = map(str, read_accounts(db, [text]))
    names = {uid, *source_removal.aliases_of(db, uid)}
    if found := _with_subjects(_about(held, About.ACCOUNT, About.FILE), names):
        return found
    message = _("Nothing was collected for the account “{name}” itself. To erase a person, forget them.")
    raise BadInput(message.format(name=printable(text, 40)))


def _supertopic_lists(db: Connection, held: dict[int, Listing], text: str) -> dict[int, Listing]:
    """Its feed, and the look-up of its name, which is all that a name that was not found leaves."""
    (subject,) = commands.supertopic_subjects([text])
    found = {key: listing for key, listing in held.items() if listing[:2] == (subject.kind, subject.value)}
    with suppress(BadInput):
        found |= _with_subjects(_about(held, About.SUPERTOPIC), {read_supertopic(db, text)})
    if not found:
        raise BadInput(_("The study knows no single super-topic “{name}”.").format(name=printable(text, 40)))
    return found


def _post_lists(_db: Connection, held: dict[int, Listing], text: str) -> dict[int, Listing]:
    (subject,) = commands.post_or_article_subjects([text])
    if found := _with_subjects(_about(held, About.POST, About.ARTICLE), {subject.value}):
        return found
    raise BadInput(_("Nothing was collected for the post {id} itself.").format(id=subject.value))


def _file_lists(_db: Connection, held: dict[int, Listing], name: str) -> dict[int, Listing]:
    files = _about(held, About.FILE)
    last_part = name.replace("\\", "/").rpartition("/")[2]
    if found := _with_subjects(files, {name}) or _with_subjects(files, {last_part.rpartition(".")[0]}):
        return found
    raise _not_held(_("The study has no imported file “{name}”."), name, files)


def _about(held: dict[int, Listing], *abouts: About) -> dict[int, Listing]:
    return {key: listing for key, listing in held.items() if list_kinds.get(listing.kind).about in abouts}


def _with_subjects(held: dict[int, Listing], subjects: set[str]) -> dict[int, Listing]:
    return {key: listing for key, listing in held.items() if listing.subject in subjects}


def _not_held(message: str, name: str, others: dict[int, Listing]) -> BadInput:
    problem = message.format(name=printable(name, 40))
    if names := list(dict.fromkeys(printable(listing.subject) for listing in others.values())):
        problem = _("{problem} It has {names}.").format(problem=problem, names=quoted(names, _MOST_NAMES_OFFERED))
    return BadInput(problem)


def _is_among(db: Connection, listings: Iterable[Listing]) -> Callable[[Subject], bool]:
    """Gives the test whether a saved command's word, account or post is what one of these lists is of."""
    removed = {(list_kinds.get(kind).about, subject) for kind, subject, _filter in listings}

    def is_among(subject: Subject) -> bool:
        if subject.kind in ("supertopic", "supertopic_name", "article"):
            named = supertopic_names.named(db, subject.value)
            return (list_kinds.get(subject.kind).about, subject.value) in removed or (
                About.SUPERTOPIC,
                named,
            ) in removed
        about = {"word": About.WORD, "post": About.POST}.get(subject.kind, About.ACCOUNT)
        prefix = {"name": "@", "domain": "weibo.com/"}.get(subject.kind)
        return (about, jobs.alias_of(db, prefix + subject.value) if prefix else subject.value) in removed

    return is_among
