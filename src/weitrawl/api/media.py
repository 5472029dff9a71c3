"""The method of a Study that downloads pictures and videos."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Unpack

from ..analysis.selection.filter_options import Filters
from ..base.choices import MediaType, Via, one_of
from ..base.coverage import State
from ..base.errors import BadInput
from ..base.i18n import _
from ..base.media import KINDS
from ..base.messages import Message
from .study_file import StrPath, StudyFile

_LARGEST_LIMIT = 10**6


class Missed(NamedTuple):
    """Counts the files that are missing for one reason."""

    state: str
    reason: str
    files: int
    posts: int  # that may have files which are not even listed


@dataclass(frozen=True)
class Downloads:
    """Sums up the files of the posts and kinds that were asked for."""

    manifest: Path
    files: int
    new_files: int
    size: int  # in bytes
    missed: list[Missed]

    @property
    def finished(self) -> bool:
        """Tells whether nothing is pending or failed."""
        return not any(missed.state in (State.PENDING, State.FAILED) for missed in self.missed)


def media(
    study: StudyFile,
    folder: StrPath | None = None,
    *,
    kinds: MediaType | Iterable[MediaType] | None = None,
    by_account: bool = False,
    max_size: float = 500,
    via: Via | None = None,
    retry: bool = False,
    **filters: Unpack[Filters],
) -> Downloads:
    """Downloads the files of the selected posts, of the originals that they repost, and of their stored comments.

    `kinds` are picture, live_photo, video and comment_picture. `max_size` is in MB for each file. `retry` also tries
    what was given up. The folder for study.db is study-media, unless one is named. Files are filed by month or, once
    a folder has been given `by_account`, by the id of the account that posted them.
    """
    from ..crawl import usable_routes
    from ..crawl.meter import Meter
    from ..media.folder import MANIFEST
    from ..media.run import MediaOptions, download

    named = [kinds] if isinstance(kinds, str) else list(kinds or KINDS)
    if not 0 < max_size <= _LARGEST_LIMIT:
        raise BadInput(Message(_("{option.max_size} must be above 0 and at most {most:,} MB."), most=_LARGEST_LIMIT))
    order = MediaOptions(
        study.path,
        Path(folder).expanduser().absolute() if folder else study.path.with_name(f"{study.path.stem}-media"),
        filters,
        [one_of(KINDS, kind, "kinds") for kind in named],
        round(max_size * 10**6),
        via and one_of(usable_routes.VIA, via, "via"),
        retry,
        by_account,
    )
    meter = Meter(study._on_progress)
    tallies = download(order, study.settings, meter)
    saved = [tally for tally in tallies if tally.state == State.COMPLETE]
    return Downloads(
        order.folder / MANIFEST,
        files=sum(tally.files for tally in saved),
        new_files=meter.records,
        size=sum(tally.size for tally in saved),
        missed=[Missed(tally.state, tally.cause, tally.files, tally.posts) for tally in tallies if tally.cause],
    )
