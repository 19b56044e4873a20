"""The data rows of a worksheet as XML, a whole column at a time.

openpyxl makes the rest of a workbook. It takes several microseconds a cell, which for a large
result would be most of the job. Text is written as an inline string, so it is never a formula.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl.utils import get_column_letter
from pandas.api import types

from eamodel.model.vectors import as_arrow, concatenate
from eamodel.reports.values import as_text

MAX_CELL = 32_767
CUT_MARK = " … [cut: Excel holds no more in a cell]"
ROWS_PER_CHUNK = 10_000

_EXCEL_EPOCH = pd.Timestamp("1899-12-30")
_FIRST_EXCEL_DATE = pd.Timestamp("1900-03-01")
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


class SheetColumn(NamedTuple):
    """Values, the index of their cell style, and perhaps a formula ("" for none) for each."""

    values: pd.Series
    style: int
    formulas: pd.Series | None = None


def fit_text(text: str) -> str:
    """Text cut to what a cell holds, which Excel counts in UTF-16 units."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL:
        return text
    return units[: 2 * (MAX_CELL - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK


def _escaped(texts: pd.Series) -> pd.Series:
    if not texts.str.contains(f"[&<>\r]|_x|{_NOT_IN_XML}").any():
        return texts
    for plain, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        texts = texts.str.replace(plain, entity)
    # Excel reads _x0041_ as "A" unless its underscore is itself escaped.
    texts = texts.str.replace("_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1", regex=True)
    return texts.str.replace(_NOT_IN_XML, "\ufffd", regex=True)


def _texts(values: pd.Series) -> pd.Series:
    texts = (values if values.dtype == "str" else values.map(as_text).astype("str")).fillna("")
    is_long = texts.str.len() > MAX_CELL // 2
    return _escaped(texts.mask(is_long, texts[is_long].map(fit_text)) if is_long.any() else texts)


def _digits(numbers: pd.Series) -> pd.Series:
    """Numbers as XML spells them, "" for those that Excel has no place for."""
    values = pa.array(numbers.where(np.isfinite(numbers.astype(float))))
    return pd.Series(values.cast(pa.large_string()).fill_null(""), numbers.index, dtype="str")


def _content(values: pd.Series) -> tuple[str, pd.Series]:
    """A column's cell type, and the XML text of its values."""
    if types.is_bool_dtype(values):
        return "b", _digits(values.astype("Int8"))
    if types.is_datetime64_any_dtype(values):
        local = values.dt.tz_localize(None)
        return "n", _digits(
            (local.where(local >= _FIRST_EXCEL_DATE) - _EXCEL_EPOCH) / pd.Timedelta(days=1)
        )
    if types.is_numeric_dtype(values):
        return "n", _digits(values)
    return "inlineStr", _texts(values)


def _cells(column: SheetColumn, letter: str, numbers: pd.Series) -> pd.Series:
    values = column.values.infer_objects() if column.values.dtype == object else column.values
    if values.dtype == object:
        is_number = values.map(lambda value: types.is_number(value) and not types.is_bool(value))
        if is_number.any():
            as_numbers = column._replace(values=values.where(is_number).astype(float))
            as_texts = column._replace(values=values.map(as_text).astype("str"))
            return _cells(as_numbers, letter, numbers).where(
                is_number, _cells(as_texts, letter, numbers)
            )
    kind, content = _content(values)
    start = (f'<c r="{letter}', numbers, f'" s="{column.style}"')
    if kind == "inlineStr":
        cells = concatenate(
            *start, ' t="inlineStr"><is><t xml:space="preserve">', content, "</t></is></c>"
        )
    else:
        cells = concatenate(*start, f' t="{kind}"><v>', content, "</v></c>")
    if (is_blank := content == "").any():
        cells = cells.mask(is_blank, "")
    if column.formulas is None:
        return cells
    # The stored value is what previews and pandas show, since they do not calculate.
    result_kind = "str" if kind == "inlineStr" else kind
    calculated = concatenate(
        *start, f' t="{result_kind}"><f>', _escaped(column.formulas), "</f><v>", content, "</v></c>"
    )
    return calculated.where(column.formulas != "", cells)


def row_chunks(columns: Sequence[SheetColumn], first_row: int) -> Iterator[bytes]:
    """The `<row>` elements of some columns of equal length, in pieces of bounded size."""
    for start in range(0, len(columns[0].values), ROWS_PER_CHUNK):
        piece = slice(start, start + ROWS_PER_CHUNK)
        index = columns[0].values.iloc[piece].index
        numbers = _digits(pd.Series(first_row + start + np.arange(len(index)), index))
        cells = [
            _cells(
                SheetColumn(
                    values.iloc[piece], style, None if formulas is None else formulas.iloc[piece]
                ),
                get_column_letter(number),
                numbers,
            )
            for number, (values, style, formulas) in enumerate(columns, 1)
        ]
        rows = as_arrow(concatenate('<row r="', numbers, '">', *cells, "</row>")).combine_chunks()
        whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), as_arrow(""))
        yield whole[0].as_buffer().to_pybytes()
