"""From what was asked for to a table or a network that is ready to be written."""

from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from ..analysis.networks import graph
from ..analysis.networks.word_networks import WORD_NETWORKS, word_network
from ..analysis.selection import filter_options
from ..analysis.selection.filter_options import Filters
from ..analysis.selection.statement import statement
from ..analysis.text.tokens import Tokenizer
from ..base.choices import EarsMethod, NetworkName, PeriodUnit, ToolName, WordNetworkName, one_of
from ..base.i18n import _
from ..base.labels import Unit
from ..base.phrases import paragraph
from ..store.database import Connection
from . import dataabc, graphs
from .columns import Sheet
from .rounding import tidied
from .tables import TABLES

if TYPE_CHECKING:
    from ..analysis.networks.graph import AnyGraph
    from ..privacy.pseudonymous_naming import Pseudonymous


class _Shape(TypedDict, total=False):
    by: PeriodUnit | None  # of trend and regions
    ears: EarsMethod | None  # of trend
    cases: str | None  # of cases, lags and forecast: the name of the official counts
    network: NetworkName | WordNetworkName | None  # of graph
    between: str | None  # of contrast: hour, day, week, month, themes, a codebook or a date
    comments: bool  # of tokens, words, contrast, themes, assignments and the graphs of words: not the posts
    columns: ToolName | None  # of posts: the headers of that tool
    pseudonymize: bool


class Options(Filters, _Shape, total=False):
    """Lists the keywords of every table and network: the filters, and those that shape the result."""


def sheet(db: Connection, kind: str, **options: Unpack[Options]) -> Sheet:
    """Gives a table of the selected rows, with the statement of what they are."""
    table = TABLES[one_of(TABLES, kind, "kind")]
    further = ["columns"] if kind == "posts" else ["comments"] if table.of_texts else []
    filters, given = _parted(options, kind, {*table.options, *further})
    unit = _unit(given)
    records = filter_options.records_of(unit) if table.of_texts else table.records
    selection = filter_options.select(db, records, kind, **filters)
    hiding = _hiding(db, options)
    if tool := given.get("columns"):
        tool = {name.lower(): name for name in dataabc.LAYOUTS}.get(tool.lower(), tool)
        one_of(dataabc.LAYOUTS, tool, "columns")
        found = table.sheet(db, kind, selection, whole_originals=True)._replace(columns=dataabc.SOURCE)
    else:
        own: dict[str, object] = {table.options[name]: value for name, value in given.items()}
        if table.of_texts:
            own |= {"unit": unit, "without_people": hiding.without_people if hiding else None}
        found = tidied(table.sheet(db, kind, selection, **own))
    of_series = hiding.pseudonyms.text(found.statement) if hiding else found.statement
    said = paragraph([statement(db, selection, records, hiding), of_series])
    if hiding:
        roles = {name: column.role for name, column in found.columns.items()}
        found = found._replace(batches=(hiding.pseudonyms.batch(roles, batch) for batch in found.batches))
    return (dataabc.relaid(found, tool) if tool else found)._replace(statement=said)


def network(db: Connection, **options: Unpack[Options]) -> tuple["AnyGraph", str]:
    """Gives the network of the selected records, and the statement of what they are."""
    name = one_of((*graph.NETWORKS, *WORD_NETWORKS), options.get("network") or "follows", "network")
    what = _("the network “{name}”").format(name=name)
    filters, given = _parted(options, "graph", {"network", *(["comments"] if name in WORD_NETWORKS else [])})
    unit = _unit(given)
    records = filter_options.records_of(unit) if name in WORD_NETWORKS else graph.NETWORKS[name].records
    selection = filter_options.select(db, records, what, **filters)
    hiding = _hiding(db, options)
    if name in WORD_NETWORKS:
        found = word_network(
            db, selection, unit, name, Tokenizer.of_study(db, hiding.without_people if hiding else None)
        )
    else:
        found = graph.graph(db, selection, name)
        found = graphs.pseudonymized(found, hiding.pseudonyms) if hiding else found
    return found, statement(db, selection, records, hiding)


def _hiding(db: Connection, options: Options) -> "Pseudonymous | None":
    if not options.get("pseudonymize"):
        return None
    from ..privacy.pseudonymous_naming import Pseudonymous  # slow to load

    return Pseudonymous(db)


def _unit(given: dict[str, str]) -> Unit:
    """Takes the option `comments` out of the given ones, and says whose texts are meant."""
    return "comments" if given.pop("comments", None) else "posts"


def _parted(options: Options, kind: str, allowed: set[str]) -> tuple[Filters, dict[str, str]]:
    filters = {name: value for name, value in options.items() if name not in _Shape.__optional_keys__}
    given = {name: str(value) for name, value in options.items() if value and name not in (*filters, "pseudonymize")}
    if strays := given.keys() - allowed:
        raise filter_options.not_applicable(min(strays), kind)
    return cast(Filters, filters), given
