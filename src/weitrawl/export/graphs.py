"""Networks as files for Gephi and igraph."""

import re
from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from ..analysis.networks.graph import AnyGraph
    from ..privacy.pseudonyms import Pseudonyms

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_gexf(stream: BinaryIO, graph: "AnyGraph") -> None:
    """Writes GEXF, in which each node and tie that has a time appears on Gephi's timeline from then on."""
    import networkx

    for attributes in chain(graph.nodes.values(), graph.edges.values()):
        if "first_at" in attributes:
            attributes["start"] = attributes["first_at"]
    networkx.write_gexf(_fit_for_xml(graph), stream)


def write_graphml(stream: BinaryIO, graph: "AnyGraph") -> None:
    """Writes GraphML, which igraph reads too."""
    import networkx

    networkx.write_graphml(_fit_for_xml(graph), stream, named_key_ids=True)


WRITERS: dict[str, Callable[[BinaryIO, "AnyGraph"], None]] = {".gexf": write_gexf, ".graphml": write_graphml}


def pseudonymized(graph: "AnyGraph", pseudonyms: "Pseudonyms") -> "AnyGraph":
    """Gives a copy of the graph with its people hidden.

    It is sorted anew, since the order of the real ids would tell something about them.
    """
    names = {node: pseudonyms.account(node) for node in graph}
    hidden = type(graph)(name=graph.name)
    for node in sorted(graph, key=names.__getitem__):
        hidden.add_node(names[node], **graph.nodes[node] | {"label": names[node], "name": names[node]})
    edges = ((names[source], names[target], edge) for source, target, edge in graph.edges(data=True))
    hidden.add_edges_from(sorted(edges, key=lambda edge: edge[:2]))
    return hidden


def _fit_for_xml(graph: "AnyGraph") -> "AnyGraph":
    for _, attributes in graph.nodes(data=True):
        for key in attributes.keys() & {"label", "name"}:
            attributes[key] = _NOT_IN_XML.sub("\ufffd", attributes[key])
    return graph
