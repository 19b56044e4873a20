"""PDF, whose paragraphs and tables must be told from where the letters stand."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

from eamodel.errors import InputError, needs_extra
from eamodel.inputs.archives import damage_reported
from eamodel.inputs.requirements.content import Block, Paragraph, Role
from eamodel.inputs.tables import Row, Table

MAX_PAGES = 1_000

#: The share of a page's height, at its top and its bottom, where headers and footers stand.
_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]{1,7}\.? )?\d+(?: ?(?:/|[^\W\d]{1,3}) ?\d+)?\W*")
_BULLET = re.compile(r"[•◦▪\uf0a7\uf0b7]\s*")


class _Line(NamedTuple):
    text: str
    page: int
    top: float
    size: float
    #: Where the line ends, and the width of its first word.
    right: float
    first_word: float
    in_margin: bool


class _Grid(NamedTuple):
    rows: list[Row]
    page: int
    top: float


def blocks(data: bytes, name: str) -> Iterator[Block]:
    """The ruled tables and the paragraphs, joined across pages, without headers and footers."""
    with needs_extra("documents", "Reading PDF"):
        import pdfplumber
        from pdfminer.pdfdocument import PDFEncryptionError

    items: list[_Line | _Grid] = []
    scanned = []
    with damage_reported(name, Exception):  # pdfminer raises whatever its parser meets.
        try:
            document = pdfplumber.open(io.BytesIO(data))
        except Exception as error:
            if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
                raise InputError(
                    f"{name} is protected by a password. Save a copy without it."
                ) from error
            raise
        with document:
            if (pages := len(document.pages)) > MAX_PAGES:
                raise InputError(f"{name} has {pages:,} pages, and the limit is {MAX_PAGES:,}.")
            for page in document.pages:
                if not page.chars and page.images:
                    scanned.append(page.page_number)
                items += sorted(_read_page(page), key=lambda item: item.top)
                page.close()
    if not items:
        raise InputError(
            f"{name} has no text, so it is probably a scan. "
            "Use the original document, or run text recognition (OCR) on it first."
        )
    yield from _joined(_without_furniture(items, pages))
    yield from (Paragraph("", f"page {number}", "scan") for number in scanned)


def _read_page(page: Any) -> Iterator[_Line | _Grid]:
    number = page.page_number
    page = page.filter(lambda one: one.get("upright", True))  # Watermarks stand askew.
    boxes = []
    for table in page.find_tables():
        if len(table.columns) > 1:
            boxes.append(table.bbox)
            cells = table.extract(x_tolerance_ratio=0.15)
            rows = [_row(row, f"page {number}") for row in cells]
            yield _Grid([row for row in rows if row.filled], number, table.bbox[1])

    def is_outside(one: dict[str, Any]) -> bool:
        x, y = (one["x0"] + one["x1"]) / 2, (one["top"] + one["bottom"]) / 2
        return not any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes)

    for line in page.filter(is_outside).extract_text_lines(x_tolerance_ratio=0.15):
        letters, text = line["chars"], line["text"]
        first_word = letters[: len(text.split(" ", 1)[0])]
        yield _Line(
            text,
            number,
            line["top"],
            round(median_low(letter["size"] for letter in letters), 1),
            line["x1"],
            first_word[-1]["x1"] - line["x0"],
            not _MARGIN < (line["top"] + line["bottom"]) / 2 / page.height < 1 - _MARGIN,
        )


def _row(cells: list[str | None], place: str) -> Row:
    merged = frozenset(column for column, cell in enumerate(cells) if cell is None)
    return Row(place, [_unwrapped(cell or "").strip() for cell in cells], merged=merged)


def _unwrapped(text: str) -> str:
    """A line that ends in a hyphen goes on without a space: REQ-12, e-mail."""
    return re.sub(r"(?<=\w-)\n|\u00ad\n", "", text)


def _without_furniture(items: list[_Line | _Grid], pages: int) -> list[_Line | _Grid]:
    """Leave out page numbers, and what stands in the same spot of the margin on most pages."""

    def spot(line: _Line) -> tuple[str, int]:
        # Only free-standing numbers may differ, or REQ-1 and REQ-9 with like words would be one.
        return re.sub(r"(?<!\S)\d+(?![\w.])", "", line.text), round(line.top)

    margins = [item for item in items if isinstance(item, _Line) and item.in_margin]
    uses = Counter(map(spot, margins))
    furniture = {
        line
        for line in margins
        if uses[spot(line)] >= max(2, pages / 2) or _PAGE_NUMBER.fullmatch(line.text)
    }
    return [item for item in items if isinstance(item, _Grid) or item not in furniture]


def _joined(items: list[_Line | _Grid]) -> Iterator[Block]:
    lines = [item for item in items if isinstance(item, _Line)]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    edge = max((line.right for line in lines if not line.in_margin), default=0)
    steps = [b.top - a.top for a, b in pairwise(lines) if b.text[:1].islower() and a.page == b.page]
    pitch = median_low(steps) if steps else body_size * 1.25

    def goes_on(before: _Line | _Grid, item: _Line | _Grid) -> bool:
        if isinstance(before, _Grid) and isinstance(item, _Grid):
            widths = {len(row.cells) for row in (*before.rows[-1:], *item.rows[:1])}
            return item.page == before.page + 1 and len(widths) == 1
        if isinstance(before, _Grid) or isinstance(item, _Grid):
            return False
        if before.size != item.size or _BULLET.match(item.text):
            return False
        if item.page == before.page:
            return item.top - before.top <= pitch * max(1, item.size / body_size) * 1.15
        is_full = before.right + item.first_word + item.size > edge
        return item.text[:1].islower() or (is_full and not before.text.endswith("."))

    groups: list[list[Any]] = []
    for item in items:
        if groups and goes_on(groups[-1][-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    for group in groups:
        yield _table(group) if isinstance(group[0], _Grid) else _paragraph(group, body_size)


def _table(parts: list[_Grid]) -> Table:
    """A row that a page break cuts goes on, below any repeated header, with its id left blank."""
    rows = list(parts[0].rows)
    for part in parts[1:]:
        more = part.rows[1:] if part.rows[0].cells == rows[0].cells else part.rows
        for first in more[:1]:
            blank = frozenset(column for column, cell in enumerate(first.cells) if not cell)
            rows += [first._replace(merged=blank), *more[1:]]
    return Table("", rows)


def _paragraph(lines: list[_Line], body_size: float) -> Paragraph:
    text, role = _unwrapped("\n".join(line.text for line in lines)), _role(lines[0], body_size)
    pages = (
        f"page {line.page}"
        for before, line in zip([None, *lines], lines, strict=False)
        if before is None or "\n" in _unwrapped(f"{before.text}\n")
    )
    return Paragraph(_BULLET.sub("", text), f"page {lines[0].page}", role, tuple(pages))


def _role(line: _Line, body_size: float) -> Role:
    if line.size > body_size * 1.1:
        return "heading"
    return "item" if _BULLET.match(line.text) else "body"
