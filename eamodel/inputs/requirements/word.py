"""Word documents, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator
from itertools import count
from xml.etree.ElementTree import Element

from eamodel.inputs.archives import Archive
from eamodel.inputs.requirements.content import Block, Paragraph, Role
from eamodel.inputs.requirements.word_numbers import Numbering, Styles, is_on, number, value
from eamodel.inputs.tables import Row, Table

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A Fallback repeats its text box for old versions of Word.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
_ROLES: dict[str, Role] = {"toc": "contents", "heading": "heading", "title": "title"}


def blocks(data: bytes, name: str) -> Iterator[Block]:
    """The paragraphs and tables of the body and its text boxes, with their automatic numbers."""
    archive = Archive(data, name)
    part, root = archive.main_part("document")

    def companion(kind: str) -> Element:
        return next(map(archive.xml, archive.related(part, kind).values()), Element(kind))

    styles = Styles(companion("styles"))
    return _Reader(styles, Numbering(companion("numbering"), styles)).blocks(root)


def _outermost(node: Element, *tags: str) -> Iterator[Element]:
    """The elements with some tags, through content controls, insertions and other wrappers."""
    for child in node:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD:
            yield from _outermost(child, *tags)


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles = styles
        self._numbering = numbering
        self._paragraphs = count(1)
        self._tables = count(1)

    def blocks(self, parent: Element, place: str = "") -> Iterator[Block]:
        for node in _outermost(parent, "p", "tbl"):
            if node.tag == "tbl":
                yield from self._table(node)
                continue
            where = place or f"paragraph {next(self._paragraphs)}"
            if (paragraph := self._paragraph(node, where)).text:
                yield paragraph
            for box in _outermost(node, "txbxContent"):
                yield from self.blocks(box, f"text box at {where}")

    def _paragraph(self, node: Element, place: str) -> Paragraph:
        runs: list[tuple[str, Role]] = [
            ("".join(map(_characters, run)), _visibility(run)) for run in _outermost(node, "r")
        ]
        text = "".join(text for text, role in runs if role == "body").strip()
        if not text and node.find("pPr/rPr/del") is not None:
            return Paragraph("")
        if not text and node.find("pPr/rPr/moveFrom") is not None:
            return Paragraph("")
        label = self._numbering.next_label(node)
        role = self._role(node) or ("body" if label is None else "item")
        if not text and (unseen := [run for run in runs if run[0].strip()]):
            text, role = "".join(text for text, _ in runs), unseen[0][1]
        return Paragraph(f"{label or ''}\t{text}".strip(), place, role)

    def _role(self, node: Element) -> Role | None:
        if any(link.get("anchor", "").startswith("_Toc") for link in node.findall("hyperlink")):
            return "contents"
        for style in self._styles.lineage(value(node, "pPr/pStyle")):
            # Word stores the names of its own styles in English, in every language.
            if role := _ROLES.get(re.sub(r" ?\d+$", "", value(style, "name").lower())):
                return role
        return None

    def _table(self, node: Element) -> Iterator[Block]:
        name = f"table {next(self._tables)}"
        rows: list[Row] = []
        nested: list[Table] = []
        for position, line in enumerate(_outermost(node, "tr"), 1):
            if line.find("trPr/del") is not None:
                continue
            place = f"{name}, row {position}"
            cells = [""] * min(number(line, "trPr/gridBefore", 0), 63)
            struck, merged = set(), set()
            for cell in _outermost(line, "tc"):
                merge = cell.find("tcPr/vMerge")
                if merge is not None and merge.get("val") != "restart":
                    merged.add(len(cells))
                inner = [] if len(cells) in merged else list(self.blocks(cell, place))
                nested += [block for block in inner if isinstance(block, Table)]
                parts = [block for block in inner if isinstance(block, Paragraph)]
                seen = [part for part in parts if part.role not in ("struck", "hidden")]
                if parts and not seen:
                    struck.add(len(cells))
                cells.append("\n".join(part.text for part in seen or parts))
                cells += [""] * (min(number(cell, "tcPr/gridSpan", 1), 63) - 1)
            if any(cells):
                rows.append(Row(place, cells, frozenset(struck), frozenset(merged)))
        yield Table("", rows)
        yield from nested


def _characters(node: Element) -> str:
    return node.text or "" if node.tag == "t" else _CHARACTERS.get(node.tag, "")


def _visibility(run: Element) -> Role:
    if (format_ := run.find("rPr")) is None:
        return "body"
    if is_on(format_, "strike") or is_on(format_, "dstrike"):
        return "struck"
    return "hidden" if is_on(format_, "vanish") else "body"
