"""Read the tables of a Jet 3 or Jet 4 database, the format of .eap and .eapx files.

No Python library reads Jet 3 correctly, and mdbtools has no Windows build. The tests compare
every cell of real files with what mdbtools reads.
"""

import struct
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

SIGNATURE = b"\0\1\0\0Standard Jet DB\0"

_DATA_PAGE, _DEFINITION_PAGE, _CATALOG_PAGE_NUMBER = 1, 2, 2
_DELETED, _MOVED, _ROW_START = 0x8000, 0x4000, 0x1FFF
_INLINE, _ONE_PAGE = 0x8000_0000, 0x4000_0000
_BOOLEAN, _SINGLE, _DATE, _TEXT, _OLE, _MEMO = 1, 6, 8, 10, 11, 12
_NUMBERS = {2: "<B", 3: "<h", 4: "<i", 7: "<d"}
_DAY_ZERO = datetime(1899, 12, 30)


class DamagedError(Exception):
    """The file contradicts itself."""


class _Version(NamedTuple):
    page_size: int
    count_size: int  # Of a row's column counts and of a name's length.
    slots_at: int
    table: struct.Struct  # Rows, columns, indexes, and where the map of its pages is.
    index_size: int
    column: struct.Struct  # Type, number, place among variable columns, flags, offset, size.


_JET3 = _Version(2048, 1, 8, struct.Struct("<12xI9xH4xII4x"), 8, struct.Struct("<BHH8xBHH"))
_JET4 = _Version(4096, 2, 12, struct.Struct("<16xI25xH4xII4x"), 12, struct.Struct("<B4xHH6xB5xHH"))


class JetColumn(NamedTuple):
    """A column, and where its value is in a row."""

    name: str
    type: int
    number: int
    variable_index: int
    flags: int
    offset: int
    size: int


class JetTable(NamedTuple):
    """A table's definition, and the page that holds it."""

    page: int
    columns: tuple[JetColumn, ...]
    row_count: int
    page_map: int


def is_jet3(data: bytes) -> bool:
    """Whether a file has the older format, whose text is in an unnamed code page."""
    return data[len(SIGNATURE)] == 0


class JetFile:
    """A database in memory. `decode` reads Jet 3's text; Jet 4's is Unicode."""

    def __init__(self, data: bytes, decode: Callable[[bytes], str]) -> None:
        self._data = data
        self._version = _JET3 if is_jet3(data) else _JET4
        self._decode = decode if is_jet3(data) else _unicode_text
        self._variable_offsets = _jet3_offsets if is_jet3(data) else _jet4_offsets

    def catalog(self) -> dict[str, int]:
        """The page of each table's definition, by the table's name."""
        catalog = self.table(_CATALOG_PAGE_NUMBER)
        by_name = {column.name: column for column in catalog.columns}
        wanted = catalog._replace(columns=(by_name["Name"], by_name["Type"], by_name["Id"]))
        return {
            str(name): id_ & 0xFFFFFF
            for name, type_, id_ in self.rows(wanted)
            if type_ == 1 and isinstance(id_, int)
        }

    def table(self, page: int) -> JetTable:
        """The table that is defined on a page."""
        version, definition = self._version, self._definition(page)
        rows, width, indexes, page_map = version.table.unpack_from(definition)
        start = version.table.size + indexes * version.index_size
        at = start + width * version.column.size
        columns = []
        for facts in version.column.iter_unpack(definition[start:at]):
            name_at = at + version.count_size
            at = name_at + _number(definition[at:name_at])
            columns.append(JetColumn(self._decode(definition[name_at:at]), *facts))
        columns.sort(key=lambda column: column.number)
        return JetTable(page, tuple(columns), rows, page_map)

    def rows(self, table: JetTable) -> Iterator[list[object]]:
        """The rows of a table, as None, int, float, str, bytes and datetime."""
        readers = [self._reader(column.type) for column in table.columns]
        count = 0
        for record in self._records(table):
            count += 1
            yield self._values(record, table.columns, readers)
        # Sound files exist whose stated count has fallen behind.
        if count < table.row_count:
            raise DamagedError(f"a table of {table.row_count} rows holds {count}")

    def _page(self, number: int) -> bytes:
        size = self._version.page_size
        if (number + 1) * size > len(self._data):
            raise DamagedError("its end is missing")
        return self._data[number * size : (number + 1) * size]

    def _definition(self, number: int) -> bytes:
        parts: dict[int, bytes] = {}
        while number:
            page = self._page(number)
            if page[0] != _DEFINITION_PAGE or number in parts:
                raise DamagedError("a table's definition is unreadable")
            parts[number] = page[8:] if parts else page
            number = _number(page[4:8])
        return b"".join(parts.values())

    def _pages(self, table: JetTable) -> Iterator[int]:
        """The pages that a table uses. Pages that it has given up still hold their old rows."""
        usage = self._record_at(table.page_map)
        if usage[0] == 0:
            yield from _set_bits(usage[5:], _number(usage[1:5]))
            return
        pages_per_map = (self._version.page_size - 4) * 8
        for index, number in enumerate(struct.unpack_from(f"<{len(usage[1:]) // 4}I", usage, 1)):
            if number:
                yield from _set_bits(self._page(number)[4:], index * pages_per_map)

    def _slots(self, page: bytes) -> tuple[int, ...]:
        """Where each row of a page starts, with flags. Rows fill a page from its end."""
        at = self._version.slots_at
        return (len(page), *struct.unpack_from(f"<{_number(page[at : at + 2])}H", page, at + 2))

    def _records(self, table: JetTable) -> Iterator[bytes]:
        for page in map(self._page, self._pages(table)):
            if page[0] != _DATA_PAGE or _number(page[4:8]) != table.page:
                continue
            for end, start in pairwise(self._slots(page)):
                if not start & _DELETED:
                    record = page[start & _ROW_START : end & _ROW_START]
                    yield self._record_at(_number(record[:4])) if start & _MOVED else record

    def _record_at(self, pointer: int) -> bytes:
        page, row = self._page(pointer >> 8), pointer & 0xFF
        end, start = self._slots(page)[row : row + 2]
        return page[start & _ROW_START : end & _ROW_START]

    def _values(
        self,
        record: bytes,
        columns: tuple[JetColumn, ...],
        readers: list[Callable[[bytes], object]],
    ) -> list[object]:
        count_size = self._version.count_size
        mask_at = len(record) - (_number(record[:count_size]) + 7) // 8
        filled = _number(record[mask_at:])
        offsets = None
        values: list[object] = []
        for (_, type_, number, index, flags, offset, size), read in zip(
            columns, readers, strict=True
        ):
            is_filled = filled >> number & 1
            if type_ == _BOOLEAN:
                values.append(is_filled)
            elif not is_filled:
                values.append(None)
            elif flags & 1:
                values.append(read(record[count_size + offset : count_size + offset + size]))
            else:
                offsets = offsets or self._variable_offsets(record, mask_at)
                values.append(read(record[offsets[index] : offsets[index + 1]]))
        return values

    def _reader(self, type_: int) -> Callable[[bytes], object]:
        if type_ in _NUMBERS:
            unpack = struct.Struct(_NUMBERS[type_]).unpack
            return lambda stored: unpack(stored)[0]
        readers: dict[int, Callable[[bytes], object]] = {
            _SINGLE: lambda stored: float(f"{struct.unpack('<f', stored)[0]:.7g}"),
            _DATE: _moment,
            _TEXT: self._decode,
            _OLE: self._long_value,
            _MEMO: lambda stored: self._decode(self._long_value(stored)),
        }
        return readers.get(type_, bytes)

    def _long_value(self, stored: bytes) -> bytes:
        """A memo or a blob: in its row, in one record elsewhere, or in a chain of records."""
        if not stored:
            return b""
        header, pointer = struct.unpack_from("<II", stored)
        size = header & ~(_INLINE | _ONE_PAGE)
        if header & _INLINE:
            value = stored[12:]
        elif header & _ONE_PAGE:
            value = self._record_at(pointer)
        else:
            parts: dict[int, bytes] = {}
            while pointer and pointer not in parts:
                record = self._record_at(pointer)
                parts[pointer], pointer = record[4:], _number(record[:4])
            value = b"".join(parts.values())
        if len(value) < size:
            raise DamagedError("a long text is cut short")
        return value[:size]


def _number(stored: bytes) -> int:
    return int.from_bytes(stored, "little")


def _set_bits(bitmap: bytes, first: int) -> Iterator[int]:
    for index, byte in enumerate(bitmap):
        if byte:
            yield from (first + index * 8 + bit for bit in range(8) if byte >> bit & 1)


def _jet4_offsets(record: bytes, mask_at: int) -> list[int]:
    """Where each variable column starts, and where the last one ends."""
    count = _number(record[mask_at - 2 : mask_at]) + 1
    return list(reversed(struct.unpack_from(f"<{count}H", record, mask_at - 2 - 2 * count)))


def _jet3_offsets(record: bytes, mask_at: int) -> list[int]:
    """The same from single bytes, and a list of the columns at which another 256 is due."""
    count = record[mask_at - 1] + 1
    jumps_at = mask_at - 1 - (len(record) - 1) // 256
    end_of_values = jumps_at - count
    # A jump that only the offsets themselves reach is a filler.
    jumps = record[jumps_at : mask_at - 1][::-1][: end_of_values // 256]
    offsets = list(record[end_of_values:jumps_at][::-1])
    for jump in jumps:
        offsets[jump:] = [offset + 256 for offset in offsets[jump:]]
    return offsets


def _unicode_text(stored: bytes) -> str:
    """UTF-16 or, after a mark, runs of one and of two bytes a character that a zero separates."""
    if not stored.startswith(b"\xff\xfe"):
        return stored.decode("utf-16-le", errors="replace")
    runs, at = [], 2
    while (switch := stored.find(0, at)) >= 0:
        runs.append(stored[at:switch].decode("latin-1").encode("utf-16-le"))
        end = next((i for i in range(switch + 1, len(stored), 2) if not stored[i]), len(stored))
        runs.append(stored[switch + 1 : end])
        at = end + 1
    return b"".join(runs).decode("utf-16-le", errors="replace") + stored[at:].decode("latin-1")


def _moment(stored: bytes) -> datetime | None:
    (days,) = struct.unpack("<d", stored)
    try:
        # Before day zero the days count backwards, but the time of day does not.
        return _DAY_ZERO + timedelta(days=int(days), seconds=round(abs(days) % 1 * 86400))
    except (OverflowError, ValueError):
        return None
