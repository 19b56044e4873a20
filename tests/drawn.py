"""Read a diagram's SVG back, as a person sees it."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def points(path):
    values = numbers(path.get("d"))
    return list(zip(values[::2], values[1::2], strict=True))


def texts(node):
    return [text.text for text in node.iter(f"{SVG}text")]


def rectangles(node):
    return [
        tuple(float(rect.get(key)) for key in ("x", "y", "width", "height"))
        for rect in node.iter(f"{SVG}rect")
    ]


def text_box(text):
    """The left, top, right and bottom of a row of text."""
    x, baseline = float(text.get("x")), float(text.get("y"))
    return x, baseline - 7, x + float(text.get("textLength", 5)), baseline + 1


class Drawn:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.texts = texts(self.root)

    def ids(self, kind):
        groups = self.root.iterfind(f".//{SVG}g[@data-{kind}-id]")
        return [int(group.get(f"data-{kind}-id")) for group in groups]

    def shape(self, element):
        return self.root.find(f".//{SVG}g[@data-element-id='{element.id}']")

    def line(self, connector):
        return self.root.find(f".//{SVG}g[@data-connector-id='{connector.id}']")

    def route(self, connector):
        return points(self.line(connector).find(f"{SVG}path"))

    def is_dashed(self, connector):
        return "stroke-dasharray" in self.line(connector).find(f"{SVG}path").attrib

    def heads(self, connector):
        """By end, "open", "hollow" or "solid", and the number of corners of the head there."""
        route, found = self.route(connector), {}
        for head in self.line(connector).iterfind(f"{SVG}path[@transform]"):
            end = "source" if tuple(numbers(head.get("transform"))[4:]) == route[0] else "target"
            fill = {"none": "open", "#FFFFFF": "hollow"}.get(head.get("fill"), "solid")
            corners = head.get("d").count("L") + 1
            found.setdefault(end, f"{fill} {'round' if 'A' in head.get('d') else corners}")
        return found

    def where(self, words):
        (text,) = (one for one in self.root.iter(f"{SVG}text") if one.text == words)
        return text_box(text)

    @property
    def legend(self):
        return texts(self.root.find(f".//{SVG}g[@data-legend]"))
