"""What stands on a page of a PDF: ruled tables, and lines of text."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from eamodel.inputs.tables import Row

#: The share of a page's height, at its top and its bottom, where headers and footers stand.
_MARGIN = 0.12
#: In sizes of the font: the least gap between words, and between the cells of a line.
_WORD_GAP, _CELL_GAP = 0.15, 0.9
#: In points: Word draws a rule as a filled rectangle no thicker than this.
_RULE_WIDTH = 3

#: A letter, word, line or rectangle, as pdfplumber describes it.
Shape = dict[str, Any]


class Stretch(NamedTuple):
    """Words without a wide gap between them."""

    text: str
    left: float
    right: float


class Line(NamedTuple):
    """A line of text. `size` is that of its font, and `first_word` the width of that word."""

    stretches: tuple[Stretch, ...]
    page: int
    top: float
    size: float
    first_word: float
    in_margin: bool

    @property
    def text(self) -> str:
        """Its words, with a tab at each wide gap."""
        return "\t".join(stretch.text for stretch in self.stretches)


class Grid(NamedTuple):
    """A table, or the part of one that is on one page."""

    rows: list[Row]
    page: int
    top: float


def unwrapped(text: str) -> str:
    """A line that ends in a hyphen goes on without a space: REQ-12, e-mail."""
    return re.sub(r"(?<=\w-)\n|\u00ad\n", "", text)


def read_page(page: Any) -> list[Line | Grid]:
    """The tables and lines of one of pdfplumber's pages, from the top down."""
    page = page.filter(_matters)
    tables = [one for one in page.find_tables(_closed_at_page_breaks(page)) if len(one.columns) > 1]
    boxes = [table.bbox for table in tables]

    def is_outside(letter: Shape) -> bool:
        x, y = (letter["x0"] + letter["x1"]) / 2, (letter["top"] + letter["bottom"]) / 2
        return not any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes)

    items = [
        *(_grid(table, page.page_number) for table in tables),
        *_lines(page.filter(is_outside)),
    ]
    return sorted(items, key=lambda item: item.top)


def _matters(shape: Shape) -> bool:
    """A watermark stands askew, and the shading of a cell would pass for more rules."""
    if shape["object_type"] == "rect":
        return bool(shape["stroke"] or min(shape["width"], shape["height"]) <= _RULE_WIDTH)
    return shape["object_type"] != "char" or abs(shape["matrix"][1]) <= abs(shape["matrix"][0]) / 9


def _closed_at_page_breaks(page: Any) -> dict[str, Any]:
    """The settings that add the rules which a table lacks where a page break cuts it."""
    sides = [edge for edge in page.vertical_edges if edge["height"] > _RULE_WIDTH]
    if not sides:
        return {}
    ends = (min(edge["top"] for edge in sides), max(edge["bottom"] for edge in sides))
    return {"explicit_horizontal_lines": list(ends)}


def _grid(table: Any, page: int) -> Grid:
    rows = [
        Row(
            f"page {page}",
            [unwrapped(cell or "").strip() for cell in cells],
            merged=frozenset(column for column, cell in enumerate(cells) if cell is None),
        )
        for cells in table.extract(x_tolerance_ratio=_WORD_GAP)
    ]
    return Grid([row for row in rows if row.filled], page, table.bbox[1])


def _lines(page: Any) -> Iterator[Line]:
    from pdfplumber.utils import cluster_objects

    all_words = page.extract_words(x_tolerance_ratio=_WORD_GAP)
    for cluster in cluster_objects(all_words, lambda word: word["bottom"], tolerance=3):
        words = sorted(cluster, key=lambda word: word["x0"])
        size = round(median_low(word["height"] for word in words), 1)
        top = median_low(word["top"] for word in words)
        in_margin = not _MARGIN < (top + size / 2) / page.height < 1 - _MARGIN
        first_word = words[0]["x1"] - words[0]["x0"]
        yield Line(
            tuple(_stretches(words, size)), page.page_number, top, size, first_word, in_margin
        )


def _stretches(words: list[Shape], size: float) -> Iterator[Stretch]:
    gaps = (after["x0"] - before["x1"] > size * _CELL_GAP for before, after in pairwise(words))
    numbered = zip(accumulate(gaps, initial=0), words, strict=True)
    for _, group in groupby(numbered, key=lambda pair: pair[0]):
        run = [word for _, word in group]
        yield Stretch(" ".join(word["text"] for word in run), run[0]["x0"], run[-1]["x1"])
