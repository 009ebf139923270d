"""GraphML, for Cytoscape, Gephi, igraph and NetworkX."""

from collections.abc import Mapping
from typing import Any, BinaryIO

from lxml import etree

from etl.console.visible import visible
from etl.export.graph import PMID_LISTS, Graph
from etl.pages.citation import Row
from etl.pages.claims import Worded

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
COUNTS = ("papers", "papers_up", "papers_down", "papers_negated", "papers_speculated")
NODE_KEYS = dict.fromkeys(["name", "label", "type"], "string")
"""Cytoscape shows a node's `name`, and Gephi its `label`."""
EDGE_KEYS = {
    **dict.fromkeys(["interaction", "predicate", "aspect"], "string"),
    **dict.fromkeys(["sign", *COUNTS, "first_year", "last_year"], "int"),
    "belief": "double",
    **dict.fromkeys(PMID_LISTS, "string"),
}
NONCHARACTERS = {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}
"""XML forbids these, as it does most control characters."""


def write_graphml(graph: Graph, file: BinaryIO) -> None:
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=NAMESPACE):
            xml.write("\n")
            for owner, keys in {"node": NODE_KEYS, "edge": EDGE_KEYS}.items():
                for name, type in keys.items():
                    key = {"id": name, "for": owner, "attr.name": name, "attr.type": type}
                    xml.write(_element("key", key, {}))
            with xml.element("graph", id="statements", edgedefault="directed"):
                xml.write("\n")
                for node in graph.nodes():
                    xml.write(_node(node))
                for number, edge in enumerate(graph.edges()):
                    xml.write(_edge(number, edge))


def _node(node: Row) -> etree._Element:
    data = {"name": node["name"], "label": node["name"], "type": node["type"]}
    return _element("node", {"id": node["concept_id"]}, data)


def _edge(number: int, edge: Row) -> etree._Element:
    values = edge | {name: " ".join(map(str, edge[name])) or None for name in PMID_LISTS}
    values["interaction"] = _in_words(edge)
    ends = {"id": f"e{number}", "source": edge["subject_id"], "target": edge["object_id"]}
    return _element("edge", ends, {name: values[name] for name in EDGE_KEYS})


def _in_words(edge: Row) -> str:
    """Such as `increases the phosphorylation of`, or `may treat` where no paper asserts it."""
    negated = not edge["papers"] and bool(edge["papers_negated"])
    return Worded(edge | {"negated": negated, "speculated": not (edge["papers"] or negated)}).verb


def _element(tag: str, attributes: Mapping[str, str], data: Mapping[str, Any]) -> etree._Element:
    element = etree.Element(tag, {name: _text(value) for name, value in attributes.items()})
    for key, value in data.items():
        if value is not None:
            etree.SubElement(element, "data", key=key).text = (
                _text(value) if isinstance(value, str) else str(value)
            )
    element.tail = "\n"
    return element


def _text(text: str) -> str:
    return text if text.isprintable() else visible(text).translate(NONCHARACTERS)
