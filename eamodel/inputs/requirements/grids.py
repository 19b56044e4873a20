"""Requirements in tables: one to a row, or one to a card of labels and values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eamodel.errors import InputError
from eamodel.inputs.identifiers import MAX_LENGTH, IdentifierPattern, is_distinctive, tidy
from eamodel.inputs.requirements import content, headers
from eamodel.inputs.requirements.content import Entry, Paragraph
from eamodel.inputs.requirements.headers import best, rank
from eamodel.inputs.tables import MAX_CELLS, Row, Table, calculated, header_key

_HEADER_WITHIN = 50
_SAMPLE = 500
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-[A-Z][a-z]{2}")
_EXCEL_ERROR = re.compile(r"#[A-Z/0]+[!?]?")


class Columns(NamedTuple):
    """The file, and the headers that its reader has named."""

    file: str
    id: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class _Layout:
    id: int
    text: int | None
    title: int | None
    #: The header says that this is an id column, so its values need not fit the pattern.
    has_id_header: bool
    is_declared: bool
    #: Most ids fit the pattern, so a bare number or word among them heads a section.
    has_codes: bool


def read_table(
    table: Table, pattern: IdentifierPattern, columns: Columns
) -> Sequence[Entry | Paragraph]:
    """A table's entries or, if it only lays out text, its paragraphs."""
    grid = _Grid(table, pattern, columns)
    entries = list(grid.cards()) or grid.banded() or list(grid.listed())
    if table.is_hidden:
        count = sum(not entry.reason for entry in entries)
        return [Entry("", f"{count:,} rows", table.name, reason=content.HIDDEN)] if count else []
    return entries or list(grid.paragraphs())


def has_header(table: Table, header: str) -> bool:
    """Whether a header stands among a table's first rows."""
    cells = (cell for row in table.rows[:_HEADER_WITHIN] for cell in row.filled)
    return header_key(header) in map(header_key, cells)


class _Grid:
    def __init__(self, table: Table, pattern: IdentifierPattern, columns: Columns) -> None:
        self._table = table
        self._rows = table.rows
        self._pattern = pattern
        self._columns = columns
        self._ids = {header_key(columns.id): 0} if columns.id else headers.IDS
        self._texts = {header_key(columns.text): 0} if columns.text else headers.TEXTS
        self._header_at = self._header_position()

    def cards(self) -> Iterator[Entry]:
        """Tables that run downwards: "ID | REQ-1", "Description | ...", "Priority | High"."""
        cards: list[tuple[Entry, dict[str, str]]] = []
        for row in self._labelled_rows():
            label, value = row.filled[:2]
            is_id = rank(label, self._ids | ({} if cards else self._texts)) is not None
            if found := self._pattern.split(value if is_id else label):
                name = found[1] or ("" if is_id else value)
                reason = content.STRUCK if row.struck else ""
                cards.append((Entry(found[0], "", row.place, name, reason, is_declared=True), {}))
            elif cards:
                cards[-1][1][label] = value
        if len(cards) > 1 and not any(fields for _, fields in cards[:-1]):
            return
        for entry, fields in cards:
            entry.title = _field(fields, headers.TITLES) or entry.title
            entry.text = _field(fields, self._texts)
            yield entry

    def banded(self) -> list[Entry]:
        """Tables in which a row with an id and a title is followed by one cell with the text."""
        heads, bodies = self._rows[::2], self._rows[1::2]
        entries = []
        for head, body in zip(heads, bodies, strict=False):
            found, (text, *more) = self._pattern.split(head.filled[0]), body.filled
            if (
                not found
                or more
                or body.merged
                or self._pattern.leading(text)
                or not text.endswith(".")
            ):
                return []
            title = found[1] or "".join(head.filled[1:2])
            if title.endswith("."):
                return []
            reason = content.STRUCK if head.struck else ""
            entries.append(Entry(found[0], text, head.place, title, reason))
        return entries if len(heads) == len(bodies) else []

    def paragraphs(self) -> Iterator[Paragraph]:
        """The text of a table that lists nothing, which may describe the heading above it."""
        labelled = {row.place for row in self._labelled_rows()}
        for row in self._rows:
            is_described = row.place in labelled and rank(row.filled[0], self._texts) is not None
            for column, cell in enumerate(row.cells):
                is_text = len(row.filled) == 1 or "\n" in cell
                if cell and (cell == row.filled[1] if is_described else is_text):
                    yield Paragraph(cell, row.place, "struck" if column in row.struck else "body")

    def _labelled_rows(self) -> list[Row]:
        """The rows of a table whose first column holds labels, such as "Description"."""
        rows = [row for row in self._rows if len(row.filled) > 1]
        texts = self._texts | headers.TITLES
        is_labelled = any(
            rank(row.filled[0], texts) is not None
            and rank(row.filled[1], headers.IDS | texts) is None
            for row in rows[:_HEADER_WITHIN]
        )
        is_list = self._header_at is not None and len(self._rows[self._header_at].filled) > 4
        return rows if is_labelled and not is_list else []

    def listed(self) -> Iterator[Entry]:
        """Tables with a requirement to a row."""
        at = self._header_at
        header = Row("", ()) if at is None else self._rows[at]
        body = self._rows if at is None else self._rows[at + 1 :]
        if (layout := self._layout(header, body)) is None:
            return
        if at is None:
            first = next(at for at, row in enumerate(body) if self._identify(row, layout))
            at = max(range(first), key=lambda at: len(body[at].filled), default=-1)
            header, body = body[at] if at >= 0 else header, body[at + 1 :]
        if rank(header.cell(layout.id), headers.VERSIONS) is not None:
            return
        for row in self._rows[: max(at, 0)]:
            is_lost = self._identify(row, layout) and row.cell(layout.text)
            yield _skipped(row, content.STRAY if is_lost else content.TITLE)
        widths = (len(row.cells) for row in body if row.cell(layout.id) and row.cell(layout.text))
        width = len(header.cells) if len(header.filled) > 1 else min(widths, default=MAX_CELLS)
        last = None
        for row in body:
            self._table.check_width(row, width, self._columns.file)
            if last and layout.id in row.merged and not row.cell(layout.id):
                last.text = f"{last.text} {row.cell(layout.text)}"
            elif row.filled != header.filled:
                yield (last := self._entry(row, layout))

    def _header_position(self) -> int | None:
        """The first row that names an id and a text column or, failing that, one of them."""

        def named(row: Row) -> int:
            if any(self._pattern.leading(cell) for cell in row.filled[:2]):
                return 0
            kinds = (self._ids, self._texts | headers.TITLES)
            count = sum(best(row.cells, kind) is not None for kind in kinds)
            return count if len(row.filled) > 1 else 0

        counts = [named(row) for row in self._rows[:_HEADER_WITHIN]]
        if 2 in counts:
            return counts.index(2)
        for at, row in enumerate(self._rows[:_HEADER_WITHIN]):
            below = self._rows[at + 1 : at + 4]
            if counts[at] and all(len(other.filled) <= len(row.filled) for other in below):
                return at
            if len(row.filled) > 1 and self._pattern.leading(row.filled[0]):
                break
        return None

    def _layout(self, header: Row, body: list[Row]) -> _Layout | None:
        sample = body[:: len(body) // _SAMPLE + 1]
        text, title = best(header.cells, self._texts), best(header.cells, headers.TITLES)
        id_ = self._id_column(header, sample)
        if id_ is None:
            return None
        id_rank = rank(header.cell(id_), self._ids)
        if text in (None, id_):
            text = self._longest(header, sample, id_) if title in (None, id_) else title
        if text is None and id_rank is None:
            cells = [row.cell(id_) for row in sample]
            if not any(map(self._rest, cells)) or any(map(self._holds_several, cells)):
                return None
        text_rank = rank(header.cell(text), self._texts)
        is_declared = (id_rank is not None and id_rank < headers.COMMON_ID) or (
            text_rank is not None and text_rank <= headers.OWN_TEXT
        )
        title = None if title in (id_, text) else title
        fits = [bool(self._pattern.leading(row.cell(id_))) for row in sample if row.cell(id_)]
        has_codes = sum(fits) * 2 >= len(fits)
        return _Layout(id_, text, title, id_rank is not None, is_declared, has_codes)

    def _longest(self, header: Row, sample: list[Row], id_: int) -> int | None:
        """The column with the most text. Unless a header names the ids, it stands after them."""
        lengths: Counter[int] = Counter()
        for row in sample:
            lengths.update(dict(enumerate(map(len, row.cells))) if row.cell(id_) else {})
        start = id_ if rank(header.cell(id_), self._ids) is None else 0
        others = headers.ATTRIBUTES | headers.REFERENCES
        free = [
            column
            for column in +lengths
            if start <= column != id_ and rank(header.cell(column), others) is None
        ]
        return max(free, key=lengths.__getitem__, default=None)

    def _id_column(self, header: Row, sample: list[Row]) -> int | None:
        """The column with an id's header, unless that only counts the rows and another has ids."""
        fits = Counter(
            column
            for row in sample
            for column, cell in enumerate(row.cells)
            if cell and self._pattern.leading(cell)
        )
        ranks = {at: rank(cell, self._ids) for at, cell in enumerate(header.cells)}
        named = sorted((found, at) for at, found in ranks.items() if found is not None)
        if fitting := [at for _, at in named if fits[at]]:
            return fitting[0]
        if self._columns.id or (named and named[0][0] < headers.COMMON_ID):
            return named[0][1] if named else None
        for column in sorted(fits):
            rows = [row for row in sample if self._pattern.leading(row.cell(column))]
            is_first = not any(any(row.cells[:column]) for row in rows)
            # Further right, a lone identifier is rather a reference, or a value on a cover.
            is_usual = len(rows) > 1 and len(rows) * 2 > sum(len(row.filled) > 1 for row in sample)
            if (is_first or is_usual) and len(rows) * 2 >= max(fits.values()):
                is_reference = rank(header.cell(column), headers.REFERENCES) is not None
                if not is_reference:
                    return column
        return named[0][1] if named else None

    def _rest(self, cell: str) -> str:
        return (self._pattern.split(cell) or ("", ""))[1]

    def _holds_several(self, cell: str) -> bool:
        return any(map(self._pattern.leading, cell.split("\n")[1:]))

    def _identify(self, row: Row, layout: _Layout) -> tuple[str, str] | None:
        """A row's identifier, and any words that follow it in its cell."""
        cell = calculated(row, layout.id, self._columns.file)
        found = self._pattern.split(cell)
        is_free = layout.has_id_header and self._pattern.is_default
        if found and not (is_free and found[1] and len(cell.split()) == 1):
            return found
        if is_free and _DATE.fullmatch(cell):
            raise InputError(
                f'{self._columns.file}, {row.place}: the id "{cell}" is a date. Excel turns ids '
                "such as 1.2 into dates: format the column as Text and type them again."
            )
        is_id = 0 < len(cell) <= MAX_LENGTH and len(cell.split()) <= 3
        is_id &= is_distinctive(cell) or not layout.has_codes
        if is_free and is_id and not _EXCEL_ERROR.fullmatch(cell) and re.search(r"\w", cell):
            return " ".join(tidy(cell).split()).removesuffix("."), ""
        return None

    def _entry(self, row: Row, layout: _Layout) -> Entry:
        found = self._identify(row, layout)
        text = calculated(row, layout.text, self._columns.file)
        title = row.cell(layout.title)
        fits = bool(self._pattern.leading(row.cell(layout.id)))
        if not fits and len(row.filled) == 1 and not text:
            return _skipped(row, content.TITLE)
        if found is None:
            reason = content.ODD_IDENTIFIER if row.cell(layout.id) else content.NO_IDENTIFIER
            return _skipped(row, content.STRUCK if layout.text in row.struck else reason)
        id_, rest = found
        if len(rest) > len(text) and not (text and rest.startswith("(")):
            text, rest = rest, ""
        return Entry(
            id_,
            text,
            row.place,
            title or rest,
            reason=content.STRUCK if row.struck & {layout.id, layout.text} else "",
            is_declared=layout.is_declared,
            is_numbered=not fits and not layout.is_declared,
        )


def _field(fields: dict[str, str], ranks: dict[str, int]) -> str:
    at = best(list(fields), ranks)
    return "" if at is None else list(fields.values())[at]


def _skipped(row: Row, reason: str) -> Entry:
    return Entry("", " | ".join(row.filled), row.place, reason=reason)
