"""Results as an Excel workbook: a summary sheet, then a filterable sheet for each table."""

import io
import math
import numbers
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet
from pandas.api import types

from eamodel.analysis.blocks import Facts, Picture, Section, Table, Text
from eamodel.analysis.result import Result
from eamodel.drawing import palette
from eamodel.drawing.plot import Plot
from eamodel.drawing.svg import printable
from eamodel.reports.sheet_formulas import Place, formulas_of
from eamodel.reports.sheet_rows import SheetColumn, fit_text, row_chunks
from eamodel.reports.values import as_text, figures, number_format, provenance_facts

MAX_ROWS = 1_048_575

_MAX_SHEET_NAME = 31
_LABEL_WIDTH, _VALUE_WIDTH, _MAX_WIDTH = 26, 84, 70
_PICTURE_SCALE, _PICTURE_PIXELS = 1.5, 1100
_LINE_POINTS = 15


def _fill(colour: str) -> PatternFill:
    return PatternFill("solid", start_color=colour[1:], end_color=colour[1:])


def _put(sheet: Worksheet, row: int, column: int, value: object) -> Cell:
    """Write a number as a number, and everything else as text that is never a formula."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if isinstance(value, numbers.Real) and not types.is_bool(value) and math.isfinite(value):
        cell.value = float(value)
        cell.number_format = "#,##0" if float(value).is_integer() else "#,##0.0##"
    else:
        cell.value = fit_text(printable(as_text(value)))
        cell.data_type = "s"
    cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
    return cell


class _Summary:
    """Fills a summary sheet from the top down."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.row = sheet, 1
        sheet.sheet_view.showGridLines = False
        sheet.column_dimensions["A"].width = _LABEL_WIDTH
        sheet.column_dimensions["B"].width = _VALUE_WIDTH

    def paragraph(self, text: str, size: int = 11, *, bold: bool = False) -> Cell:
        cell = _put(self.sheet, self.row, 1, text)
        cell.font = Font(
            name="Calibri",
            size=size,
            bold=bold,
            color=(palette.ACCENT if bold else palette.INK)[1:],
        )
        self.sheet.merge_cells(start_row=self.row, end_row=self.row, start_column=1, end_column=2)
        self._advance(text, (_LABEL_WIDTH + _VALUE_WIDTH) * 11 // size, size / 11)
        return cell

    def heading(self, text: str) -> None:
        self.row += 1
        self.paragraph(text, 13, bold=True)

    def facts(self, values: Mapping[str, object]) -> None:
        for label, value in values.items():
            _put(self.sheet, self.row, 1, label).font = Font(
                name="Calibri", color=palette.MUTED[1:]
            )
            _put(self.sheet, self.row, 2, value)
            self._advance(as_text(value), _VALUE_WIDTH)

    def link(self, sheet_name: str, description: str) -> None:
        cell = _put(self.sheet, self.row, 1, sheet_name)
        cell.hyperlink = Hyperlink(cell.coordinate, location=f"{quote_sheetname(sheet_name)}!A1")
        cell.font = Font(name="Calibri", color=palette.SERIES[0][1:], underline="single")
        _put(self.sheet, self.row, 2, description)
        self._advance(description, _VALUE_WIDTH)

    def _advance(self, text: str, width: int, scale: float = 1) -> None:
        # Excel does not fit the height of merged cells by itself.
        lines = sum(len(line) // width + 1 for line in text.split("\n"))
        self.sheet.row_dimensions[self.row].height = min(409, (lines * _LINE_POINTS + 2) * scale)
        self.row += 1


class _Book:
    def __init__(self) -> None:
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self.workbook.properties.creator = "eamodel"
        self.data: dict[str, list[SheetColumn]] = {}

    def sheet(self, title: str) -> Worksheet:
        """A new sheet, with the nearest name that Excel allows and the workbook has free."""
        plain = " ".join(re.sub(r"[\[\]:*?/\\']", " ", printable(title)).split()) or "Sheet"
        taken = {name.lower() for name in self.workbook.sheetnames} | {"history"}
        name, number = plain[:_MAX_SHEET_NAME].strip(), 1
        while name.lower() in taken:
            number += 1
            name = f"{plain[: _MAX_SHEET_NAME - len(str(number)) - 1].strip()} {number}"
        sheet: Worksheet = self.workbook.create_sheet(name)
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
        return sheet

    def add(self, result: Result) -> None:
        summary = _Summary(self.sheet("Summary"))
        summary.paragraph(result.title, 16, bold=True)
        summary.row += 1
        summary.facts(figures(result))
        if result.warnings:
            summary.heading("Read this first")
        for warning in result.warnings:
            summary.paragraph(warning).fill = _fill(palette.TONES["warning"].fill)
        places, links = [], []
        for block in result.blocks:
            if isinstance(block, Section):
                summary.heading(block.title)
            elif isinstance(block, Text):
                summary.paragraph(block.text)
            elif isinstance(block, Facts):
                summary.facts(block.values)
            elif isinstance(block, Picture):
                links.append((self._picture(block), block.caption or block.title))
            elif isinstance(block, Table):
                for part, description in _parts(block):
                    places.append(Place(part, self.sheet(part.heading).title, 2))
                    links.append((places[-1].sheet, description))
        for place in places:
            self._table(place, {other.table.name: other for other in places})
        summary.heading("Sheets")
        for link in links:
            summary.link(*link)
        summary.heading("Where this comes from")
        summary.facts(provenance_facts(result))

    def _picture(self, picture: Picture) -> str:
        page = _Summary(self.sheet("Picture"))
        page.paragraph(picture.title, 13, bold=True)
        page.paragraph(picture.caption)
        image = Image(io.BytesIO(Plot(picture).png(_PICTURE_SCALE)))
        shrink = min(1 / _PICTURE_SCALE, _PICTURE_PIXELS / image.width)
        image.width, image.height = round(image.width * shrink), round(image.height * shrink)
        page.sheet.add_image(image, f"A{page.row}")
        page.sheet.page_setup.fitToHeight = 1
        return page.sheet.title

    def _table(self, place: Place, places: Mapping[str, Place]) -> None:
        table, sheet = place.table, self.workbook[place.sheet]
        last_row = max(len(table.frame), 1) + 1
        columns = []
        for number, (name, values) in enumerate(table.frame.reset_index(drop=True).items(), 1):
            letter, label = get_column_letter(number), table.label(str(name))
            header = _put(sheet, 1, number, label)
            header.font = Font(name="Calibri", bold=True, color="FFFFFF")
            header.fill = _fill(palette.ACCENT)
            width, wraps = _width(label, values)
            sheet.column_dimensions[letter].width = width
            style = Cell(sheet, row=2, column=number)
            style.alignment = Alignment(vertical="top", wrap_text=wraps)
            style.number_format = number_format(table, str(name)) or _default_format(values)
            columns.append(
                SheetColumn(values, style.style_id, formulas_of(place, str(name), places))
            )
            for value, tone in table.tones.get(str(name), {}).items():
                literal = (
                    '"{}"'.format(value.replace('"', '""'))
                    if isinstance(value, str)
                    else str(value)
                )
                rule = CellIsRule("equal", [literal], fill=_fill(palette.TONES[tone].fill))
                sheet.conditional_formatting.add(f"{letter}2:{letter}{last_row}", rule)
        sheet.freeze_panes = "B2"
        sheet.print_title_rows = "1:1"
        if columns:
            sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last_row}"
            self.data[sheet.title] = columns

    def save(self, path: Path) -> None:
        """Save what openpyxl holds, with each table's rows added after its header."""
        skeleton = io.BytesIO()
        self.workbook.save(skeleton)
        data = {self.workbook[name].path.lstrip("/"): rows for name, rows in self.data.items()}
        with (
            zipfile.ZipFile(skeleton) as source,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
        ):
            for name in source.namelist():
                if name not in data:
                    target.writestr(name, source.read(name))
                    continue
                head, end, tail = source.read(name).partition(b"</sheetData>")
                extent = f"A1:{get_column_letter(len(data[name]))}{len(data[name][0].values) + 1}"
                with target.open(name, "w") as part:
                    part.write(
                        re.sub(rb'(?<=<dimension ref=")[^"]*', extent.encode(), head, count=1)
                    )
                    part.writelines(row_chunks(data[name], 2))
                    part.write(end + tail)


def _parts(table: Table) -> list[tuple[Table, str]]:
    """A table in as many pieces as its rows need sheets, each with a line for the summary."""
    total = len(table.frame)
    if total <= MAX_ROWS:
        return [(table, f"{total:,} row{'s' * (total != 1)}. {table.note}".strip())]
    return [
        (
            replace(table, frame=table.frame.iloc[start : start + MAX_ROWS], formulas={}),
            f"Rows {start + 1:,} to {min(start + MAX_ROWS, total):,} of {total:,}.",
        )
        for start in range(0, total, MAX_ROWS)
    ]


def _width(label: str, values: pd.Series) -> tuple[float, bool]:
    """A width that fits the heading and nearly all values, and whether the rest should wrap."""
    lengths = values.iloc[:: len(values) // 500 + 1].map(as_text).astype("str").str.len()
    longest = int(lengths.max()) if len(lengths) else 0
    width = min(max(len(label) + 4, longest * 1.1 + 2), _MAX_WIDTH)
    return width, longest * 1.1 + 2 > _MAX_WIDTH


def _default_format(values: pd.Series) -> str:
    if types.is_datetime64_any_dtype(values):
        return "yyyy-mm-dd hh:mm"
    if types.is_float_dtype(values):
        return "#,##0.00"
    return "#,##0" if types.is_integer_dtype(values) else "General"


def write_excel(path: Path, results: Sequence[Result]) -> None:
    """Write results to one workbook."""
    book = _Book()
    for result in results:
        book.add(result)
    book.save(path)
