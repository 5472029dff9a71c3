"""Every export and the report, as a download."""

from typing import Any, cast

from aiohttp import web

from ...analysis.selection.filter_options import Filters
from ...base.choices import TableName, one_of
from ...export import formats, graphs
from .. import export_fields
from ..export_fields import WantedExport
from ..export_texts import groups, kind_texts, network_texts
from ..forms import Form
from ..visit import Answer, FileResponse, Visit


def page(visit: Visit) -> Answer:
    """Shows the form of one export with the sentence of what it would hold, and sends the file."""
    wanted = _wanted(visit)
    fields = [*export_fields.fields(visit.study, wanted), *visit.filter_fields(wanted.records)]
    form = Form(fields, visit.request.query) if visit.given is None else visit.form(fields)
    statement, is_empty = None, False
    with form.catching():
        given = form.values()
        filters = {name: value for name, value in given.items() if name in Filters.__optional_keys__}
        if visit.posted is not None:
            file, is_empty = _write(visit, wanted, given, filters)
            if not is_empty or "even_if_empty" in visit.posted:
                return file
        statement = visit.statement(wanted.records, filters)
    return visit.show(
        "export",
        form=form,
        filters=[pair for pair in form.pairs() if pair[0] in Filters.__optional_keys__],
        wanted=wanted,
        kinds=kind_texts(),
        groups=groups(),
        networks=network_texts(),
        statement=statement,
        is_empty=is_empty,
    )


def _wanted(visit: Visit) -> WantedExport:
    query = visit.request.query
    kind = query.get("kind", "posts")
    wanted = WantedExport(kind, query.get("network", "follows") if kind == "graph" else None)
    if kind not in kind_texts() or (kind == "graph" and wanted.network not in network_texts()):
        raise web.HTTPNotFound
    return wanted._replace(comments=wanted.is_of_texts and "comments" in query)


def _write(
    visit: Visit, wanted: WantedExport, given: dict[str, Any], filters: dict[str, Any]
) -> tuple[FileResponse, bool]:
    """Writes the file, and tells whether it holds nothing."""
    study = visit.study
    endings = [".html"] if wanted.kind == "report" else [*formats.WRITERS, *graphs.WRITERS]
    ending = one_of(endings, given.pop("format", ".html"), "format")
    path = visit.folder_for_files() / wanted.file_name(visit.name, given, ending)
    if wanted.kind == "report":
        study.report(path, **given)
        return FileResponse(path), not study.find_posts(count=1, **filters).posts
    return FileResponse(path), not study.export(cast(TableName, wanted.kind), path, **given, **wanted.options)
