"""The client's requirements document."""

import io
import zipfile
from datetime import datetime
from pathlib import Path

import docx
from docx.document import Document
from docx.shared import Cm

from sample_models.builder import DATE
from sample_models.shop.requirements import BY_SUBJECT, WALLET, Requirement

_LEFT_OUT = ("REQ-07", "REQ-16")
_REWORDED = {
    "REQ-03": "Goods are set aside only once the payment has been received.",
    "REQ-09": "A refund reaches the original means of payment within 5 days.",
}
_NOT_IN_THE_MODEL = {
    "Ordering": Requirement("REQ-18", "Add a gift message", "A gift can carry a greeting.", "Low"),
    "Paying": WALLET,
    # The model has this as REQ-16.
    "Qualities": Requirement(
        "REQ-19", "Be accessible to all", "All pages can be used with a keyboard or screen reader."
    ),
}
_COLUMNS = {"ID": Cm(2.6), "Title": Cm(3.6), "Requirement": Cm(6.6), "Priority": Cm(2.4)}


def write(path: Path) -> None:
    """Write a Word document with a table of requirements per subject."""
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author = "Online shop requirements", "Product team"
    properties.comments = ""
    properties.created = properties.modified = datetime.fromisoformat(DATE)
    document.add_heading(properties.title, 0)
    document.add_paragraph("This is what the business expects of the shop by its next release.")
    for subject, listed in BY_SUBJECT.items():
        added = [_NOT_IN_THE_MODEL[subject]] if subject in _NOT_IN_THE_MODEL else []
        document.add_heading(subject, 1)
        _add_table(document, [row for row in [*listed, *added] if row.code not in _LEFT_OUT])
    _save_undated(document, path)


def _add_table(document: Document, requirements: list[Requirement]) -> None:
    rows = [
        (code, name, _REWORDED.get(code, text), priority)
        for code, name, text, priority, _ in requirements
    ]
    table = document.add_table(0, len(_COLUMNS), style="Light List Accent 1")
    table.autofit = False
    for column, width in zip(table.columns, _COLUMNS.values(), strict=True):
        column.width = width
    for texts in [tuple(_COLUMNS), *rows]:
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = text


def _save_undated(document: Document, path: Path) -> None:
    """Zip members carry the time of saving, which would make every build a change."""
    saved = io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(path, "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
