"""CSV files and workbooks as rows of text. What the rows mean is for their readers to say."""

import csv
import datetime
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd
from anyascii import anyascii

from eamodel.errors import InputError
from eamodel.inputs.archives import Archive, damage_reported
from eamodel.inputs.text import require_read

CSV_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MAX_CELLS = 5_000_000
#: Stands for a formula whose value was not saved with it.
UNCALCULATED = "#UNCALCULATED"

_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>")
_PADDED_NUMBER = re.compile(r'((?:"[^"]*"|\\.|-)*)(0+)(?:\.(0+))?')
_ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-F])_")


class Row(NamedTuple):
    """The cells of a row, with the columns that are struck out or merged with the row above."""

    place: str
    cells: Sequence[str]
    struck: frozenset[int] = frozenset()
    merged: frozenset[int] = frozenset()

    def cell(self, column: int | None) -> str:
        """The text in a column, or "" where the row has none."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell for cell in self.cells if cell]


class Table(NamedTuple):
    """The rows that are not blank."""

    name: str
    rows: list[Row]
    is_hidden: bool = False
    separator: str = ""

    def check_width(self, row: Row, width: int, name: str) -> None:
        """Refuse a row of text in which a stray separator has shifted the cells."""
        if self.separator and any(row.cells[width:]):
            raise InputError(
                f"{name}, {row.place}: there are more cells than columns. "
                f"Put a text that holds {self.separator!r} between quotation marks."
            )


def header_key(header: str) -> str:
    """A header without case, accents, spacing and punctuation: "Owned by*" is "ownedby"."""
    return re.sub(r"[^a-z0-9#]", "", anyascii(header[:100]).lower())


def calculated(row: Row, column: int | None, name: str) -> str:
    """A cell that matters, which must not be a formula without a value."""
    if (text := row.cell(column)) == UNCALCULATED:
        raise InputError(
            f"{name}, {row.place}: a formula was saved without its value. "
            "Open the workbook in Excel and save it again."
        )
    return text


def csv_table(text: str, name: str, *, separator: str = "") -> Table:
    """The rows of text that commas, semicolons, tabs or bars separate."""
    declared = _SEPARATOR_LINE.match(text)
    separator = declared[1] if declared else separator or _separator(text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            row = Row(f"line {line}", [cell.strip() for cell in cells])
            is_frame = (declared and line == 1) or (len(cells) == 1 and cells[0].startswith("```"))
            if any(row.cells) and not is_frame:
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is misplaced or never closed ({error}). "
            'Put the whole cell between quotation marks, and double those inside it ("").'
        ) from error
    return Table("", rows, separator=separator)


def _separator(text: str) -> str:
    fits = {separator: _fit(text, separator) for separator in _SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _fit(text: str, separator: str) -> int:
    """How many of the first rows a separator splits alike. Title rows mislead csv.Sniffer."""
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    widths = [len(cells) for cells in islice(filter(any, reader), 200)]
    alike = max(Counter(width for width in widths if width > 1).values(), default=0)
    return alike if alike > 1 or (widths and widths[0] > 1) else 0


def workbook_tables(data: bytes, name: str) -> list[Table]:
    """The sheets of an Excel workbook. Rows that a filter hides are among their rows."""
    archive = Archive(data, name)
    archive.main_part("workbook")
    sheets = (part for part in archive.parts if re.search(r"worksheets/[^/]+\.xml$", part))
    has_gaps = any(_FORMULA_WITHOUT_VALUE.search(archive.read(part)) for part in sheets)
    # openpyxl raises whatever its parsers meet, and warns of features that it would not save.
    with damage_reported(name, Exception), warnings.catch_warnings(action="ignore"):
        formulas = _formula_cells(data) if has_gaps else set()
        tables, cell_count = [], 0
        for sheet in _sheets(data, values=True):
            rows = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                if (cell_count := cell_count + len(cells)) > MAX_CELLS:
                    raise InputError(f"{name} has more than {MAX_CELLS:,} cells, the limit.")
                if cells and any((row := _row(sheet.title, number, cells, formulas)).cells):
                    rows.append(row)
            tables.append(Table(sheet.title, rows, sheet.sheet_state != "visible"))
    return tables


def _sheets(data: bytes, *, values: bool) -> Iterator[Any]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
    with closing(book):
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # Exporters often declare a smaller range than they fill.
            yield sheet


def _formula_cells(data: bytes) -> set[tuple[str, int, int]]:
    return {
        (sheet.title, cell.row, cell.column - 1)
        for sheet in _sheets(data, values=False)
        for cells in sheet.iter_rows()
        for cell in cells
        if cell.data_type == "f"
    }


def _row(sheet: str, number: int, cells: Sequence[Any], formulas: set[tuple[str, int, int]]) -> Row:
    texts, struck = [""] * len(cells), set()
    for column, cell in enumerate(cells):
        if cell.value is not None:
            texts[column] = _shown(cell)
            if cell.has_style and cell.font.strike:
                struck.add(column)
        elif cell.data_type == "n" and (sheet, number, column) in formulas:
            texts[column] = UNCALCULATED
    return Row(f"sheet {sheet}, row {number}", texts, frozenset(struck))


def _shown(cell: Any) -> str:
    """A value as Excel shows it, where that matters to an id: 1.10, 007 or REQ-007."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED_CHARACTER.sub(lambda found: chr(int(found[1], 16)), value).strip()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if padded := _PADDED_NUMBER.fullmatch(cell.number_format):
        decimals = len(padded[3] or "")
        width = len(padded[2]) + (decimals and decimals + 1)
        return re.sub(r'["\\]', "", padded[1]) + f"{value:0{width}.{decimals}f}"
    return f"{value:.15g}"


def text_columns(
    frame: pd.DataFrame, required: Sequence[str], optional: Sequence[str], *, reader: str
) -> pd.DataFrame:
    """Some columns of a frame that a reader gave or a user made, as text without gaps."""
    require_read(frame, pd.DataFrame, reader)
    if any(list(frame.columns).count(column) != 1 for column in required):
        raise InputError(
            f"The frame needs one column each for {' and '.join(required)}, as ea.{reader} gives. "
            f"It has: {', '.join(map(str, frame.columns))}."
        )
    rows = pd.DataFrame(frame).reset_index(drop=True)
    rows = rows.loc[:, ~rows.columns.duplicated()].reindex(columns=[*required, *optional])
    return pd.DataFrame({name: rows[name].astype("str").fillna("").str.strip() for name in rows})
