"""Checking what still works on the site. It needs no study."""

from pathlib import Path

from ..base.choices import Via, one_of
from ..base.diagnosis import Diagnosis
from ..base.errors import BadInput
from ..base.files import replacing
from ..base.i18n import _
from ..base.progress import OnProgress
from ..base.settings import Settings
from ..checkup import report, route_trials
from ..crawl import usable_routes
from ..crawl.meter import Meter
from .study_file import StrPath


def doctor(
    output: StrPath | None = None,
    *,
    via: Via | None = None,
    home: StrPath | None = None,
    pace: float | None = None,
    simulator: str | None = None,
    on_progress: OnProgress | None = None,
) -> Diagnosis:
    """Tries the routes with at most 28 paced requests, and writes a report to `output` if that is given.

    A dead login, a human check or a site that keeps refusing ends it early. The error is then in `stopped_by`.
    """
    settings, path = Settings.of(home, pace, simulator), None if output is None else Path(output).expanduser()
    if path and (path.suffix.lower() != ".txt" or path.is_dir() or not path.parent.is_dir()):
        raise BadInput(_("The report {path} must be a .txt file in a folder that exists.").format(path=path))
    diagnosis = route_trials.examine(settings, via and one_of(usable_routes.VIA, via, "via"), Meter(on_progress))
    if path:
        with replacing(path) as draft:
            draft.write_text(report.report(diagnosis), encoding="utf-8")
    return diagnosis
