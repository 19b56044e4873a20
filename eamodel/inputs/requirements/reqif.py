"""ReqIF, the exchange format of DOORS, Polarion and their kin."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from eamodel.errors import InputError
from eamodel.inputs.archives import Archive, parse_xml
from eamodel.inputs.requirements.content import Block, Paragraph
from eamodel.inputs.requirements.headers import IDS, rank
from eamodel.inputs.requirements.markup import html_blocks
from eamodel.inputs.tables import Row, Table

_CHAPTER, _TEXT = "ReqIF.ChapterName", "ReqIF.Text"


def archive_blocks(data: bytes, name: str) -> Iterator[Block]:
    """The documents in a .reqifz file."""
    archive = Archive(data, name)
    parts = [part for part in archive.parts if part.lower().endswith(".reqif")]
    if not parts:
        raise InputError(f"{name} holds no .reqif file.")
    for part in parts:
        yield from blocks(archive.read(part), part, within=f"{part}, ")


def blocks(data: bytes, name: str, within: str = "") -> Iterator[Block]:
    """A table with a column per attribute and a row per object, in the order of the outline."""
    root = parse_xml(data.lstrip(), name)
    if root.tag != "REQ-IF":
        raise InputError(f"{name} is XML, but not ReqIF: it starts with <{root.tag}>.")
    names = {node.get("IDENTIFIER", ""): node.get("LONG-NAME", "") for node in root.iter()}
    outline = [(link.text or "").strip() for link in root.findall(".//OBJECT/SPEC-OBJECT-REF")]
    order = {id_: position for position, id_ in enumerate(dict.fromkeys(outline))}
    objects = sorted(
        root.iter("SPEC-OBJECT"), key=lambda one: order.get(one.get("IDENTIFIER", ""), len(order))
    )
    records = {one.get("IDENTIFIER", ""): _record(one, names) for one in objects}
    records = {id_: one for id_, one in records.items() if _TEXT in one or _CHAPTER not in one}
    headers = list(dict.fromkeys(header for record in records.values() for header in record))
    # IDENTIFIER is a machine's key, which serves only where people were given no other.
    has_ids = any(rank(header, IDS) is not None for header in headers)
    last_resort = "Key in the file" if has_ids else "Ref"
    rows = [
        Row(f"{within}object {id_}", [*(record.get(header, "") for header in headers), id_])
        for id_, record in records.items()
    ]
    yield Table("", [Row("attributes", [*headers, last_resort]), *rows])


def _record(node: Element, names: dict[str, str]) -> dict[str, str]:
    record = {"Name": node.get("LONG-NAME", ""), "Description": node.get("DESC", "")}
    for value in node.findall("VALUES/*"):
        header = names.get(value.findtext("DEFINITION/*", "").strip(), "")
        choices = (names.get((one.text or "").strip(), "") for one in value.iter("ENUM-VALUE-REF"))
        record[header] = value.get("THE-VALUE") or _xhtml(value) or ", ".join(choices)
    return {header: text.strip() for header, text in record.items() if text.strip()}


def _xhtml(value: Element) -> str:
    page = "".join(tostring(one, encoding="unicode") for one in value.findall("THE-VALUE"))
    return "\n".join(
        block.text
        if isinstance(block, Paragraph)
        else "\n".join(" ".join(row.cells) for row in block.rows)
        for block in html_blocks(page)
    )
