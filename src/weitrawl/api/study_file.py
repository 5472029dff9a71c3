"""What every part of a Study shares."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .. import api
from ..base.progress import OnProgress
from ..base.settings import Settings
from ..store import database

if TYPE_CHECKING:
    from ..base.tasks import Job
    from ..store.collecting.jobs import Run, Started
    from .status import Status

StrPath = str | os.PathLike[str]


class StudyFile:
    """Holds what every method of a study needs: its path, its settings and its listener."""

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        home: StrPath | None = None,
        pace: float | None = None,
        simulator: str | None = None,
        cluster: str | None = None,
        on_progress: OnProgress | None = None,
    ) -> None:
        self.path = Path(path or os.environ.get("WEITRAWL_STUDY") or "study.db").expanduser().absolute()
        self.settings = Settings.of(home, pace, simulator, cluster)
        self._on_progress = on_progress
        self._on_start: Callable[[list[Started]], None] | None = None  # lets the web pages follow a job by its number

    def status(self) -> "Status":
        """Gives the study's counts, its gaps and the time that its unfinished jobs need."""
        return self._status_after(None)

    def _collect(self, job: "Job | Sequence[int]") -> "Status":
        from ..crawl.collecting import collect  # loads HTTP and the parsers, which readers do not need

        return self._status_after(collect(self.path, job, self.settings, self._on_progress, self._on_start))

    def _status_after(self, run: "Run | None") -> "Status":
        with database.reading(self.path) as db:
            status = api.status.status_of(db, self.settings.pace)
            return api.status.with_own_work(db, status, run) if run else status
