"""The method of a Study that writes its report."""

import os
import time
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, Unpack

from ..analysis.selection.filter_options import Filters
from ..base.choices import EarsMethod, Language, NetworkName, PeriodUnit, one_of
from ..base.errors import BadInput
from ..base.i18n import LANGUAGES, _, speaking
from ..export import formats
from ..store import database
from .study_file import StrPath, StudyFile


def report(
    study: StudyFile,
    to: StrPath | BinaryIO,
    *,
    lang: Language | None = None,
    title: str | None = None,
    by: PeriodUnit | None = None,
    ears: EarsMethod | None = None,
    cases: str | None = None,
    network: NetworkName | None = None,
    pseudonymize: bool = False,
    **filters: Unpack[Filters],
) -> None:
    """Writes the findings, the coverage and a methods paragraph as one HTML file that opens offline.

    The options are those of `export`.
    """
    from ..report.facts import Facts
    from ..report.page import page

    if lang is not None:
        one_of(LANGUAGES, lang, "lang")
    target = formats.output(_page_path(study, to)) if isinstance(to, str | os.PathLike) else nullcontext(to)
    with database.reading(study.path) as db, target as stream:
        facts = Facts(db, filters, by=by or "day", ears=ears, cases=cases, network=network, pseudonymize=pseudonymize)
        with speaking(lang):  # only now, so that an error is in the language of whoever asked
            stream.write(page(facts, title, int(time.time())).encode(errors="replace"))


def _page_path(study: StudyFile, to: StrPath) -> Path:
    if (path := Path(to).expanduser()).resolve() == study.path.resolve():
        raise BadInput(_("{path} is the study itself. Choose another name.").format(path=path))
    formats.by_ending(path, dict.fromkeys((".html", ".htm")))
    return path
