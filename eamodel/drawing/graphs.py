"""Generated graphs: `graphviz` writes the DOT, and pygraphviz's own Graphviz lays it out."""

import re
import textwrap
import threading

import graphviz
import pandas as pd
import pygraphviz

from eamodel.analysis.blocks import Graph
from eamodel.drawing import palette
from eamodel.drawing.svg import escape, printable
from eamodel.errors import InputError

#: Beyond this, the layout takes short cuts. A tangle of 600 edges would take minutes.
CAREFUL_EDGES = 120
MAX_EDGES = 600

# Graphviz has Helvetica's metrics built in, so it needs no installed font.
_FONT = "Helvetica"
_SHORT_CUTS = {"nslimit": "2", "nslimit1": "2", "mclimit": "0.3", "splines": "line"}
_LAYOUT_LOCK = threading.Lock()  # Graphviz is not thread-safe.


def _lines(text: str, width: int = 26) -> str:
    lines = textwrap.wrap(" ".join(printable(text).split()), width, max_lines=3, placeholder=" …")
    # A backslash would start one of Graphviz's own substitutions, such as \N.
    return "<BR/>".join(escape(line).replace("\\", "&#92;&#92;") for line in lines) or " "


def _legend(graph: Graph) -> str:
    used = set(graph.nodes["category"])
    cells = "".join(
        f'<TD BGCOLOR="{palette.TONES[tone].fill}" COLOR="{palette.TONES[tone].line}">'
        f"&#160;&#160;{_lines(category, 60)}&#160;&#160;</TD>"
        for category, tone in graph.tones.items()
        if category in used
    )
    table = '<TABLE BORDER="0" CELLBORDER="1" CELLSPACING="6" CELLPADDING="3">'
    return f"<{table}<TR>{cells}</TR></TABLE>>" if cells else ""


def to_dot(graph: Graph) -> graphviz.Digraph:
    """The graph in Graphviz's language. A box's SVG id is `element-` and its element's id."""
    if len(graph.edges) > MAX_EDGES:
        raise InputError(f"A graph of over {MAX_EDGES} arrows cannot be read. Narrow the question.")
    font = {"fontname": _FONT, "fontcolor": palette.INK}
    dot = graphviz.Digraph(
        "graph",
        graph_attr={
            **font,
            "rankdir": "LR",
            "nodesep": "0.16",
            "ranksep": "0.45",
            "pad": "0.15",
            "fontsize": "9",
            "label": _legend(graph),
            "labeljust": "l",
            **(_SHORT_CUTS if len(graph.edges) > CAREFUL_EDGES else {}),
        },
        node_attr={**font, "shape": "box", "style": "filled,rounded", "fontsize": "10"}
        | {"margin": "0.2,0.05", "height": "0.3"},
        edge_attr={"fontname": _FONT, "fontsize": "8", "arrowsize": "0.7"}
        | {"color": palette.MUTED, "fontcolor": palette.MUTED},
    )
    names = {id_: f"n{number}" for number, id_ in enumerate(graph.nodes["id"])}
    for node in graph.nodes.to_dict("records"):
        colours = palette.TONES[graph.tones.get(node["category"], "neutral")]
        detail = f'<BR/><FONT POINT-SIZE="8">{_lines(node["detail"], 34)}</FONT>'
        dot.node(
            names[node["id"]],
            f"<{_lines(node['label'])}{detail if node['detail'] else ''}>",
            id=None if pd.isna(node["element_id"]) else f"element-{node['element_id']}",
            fillcolor=colours.fill,
            color=colours.line,
        )
    for edge in graph.edges.to_dict("records"):
        dot.edge(
            names[edge["source"]],
            names[edge["target"]],
            f"<{_lines(edge['label'])}>" if edge["label"] else None,
            style="dashed" if edge["dashed"] else None,
        )
    return dot


def graph_svg(graph: Graph) -> str:
    """Lay a graph out. A box that is an element carries `data-element-id`."""
    source = to_dot(graph).source
    with _LAYOUT_LOCK:
        svg: str = pygraphviz.AGraph(string=source).draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<title>[^<]*</title>\n?|<!--.*?-->\n?", "", svg[svg.index("<svg") :])
    svg = svg.replace(
        'font-family="Helvetica,sans-Serif"', 'font-family="Helvetica,Arial,sans-serif"'
    )
    return re.sub(r'<g id="element-(\d+)"', r'<g data-element-id="\1"', svg)
