"""Users' files as bytes and as text."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import chardet

from eamodel.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BYTES = 100_000_000
#: What Windows saves text in, in western Europe and America, central Europe and eastern Europe.
CODE_PAGES = ("cp1252", "cp1250", "cp1251")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\u00ad\u200b\u2060\ufeff]")


def read_bytes(path: FilePath, *, max_bytes: int = MAX_BYTES) -> bytes:
    """A file's content, or an InputError if it is missing, unreadable or too large."""
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{file} is a folder. Name a file.")
    try:
        if (size := file.stat().st_size) > max_bytes:
            raise InputError(
                f"{file.name} is too large: {size / 1e6:,.1f} MB, "
                f"and the limit is {max_bytes / 1e6:,g} MB."
            )
        return file.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"There is no file {file}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error


def decode(
    data: bytes, name: str, *, encoding: str | None = None, code_pages: Sequence[str] = CODE_PAGES
) -> str:
    """The text of the file called `name`, without a byte-order mark and with plain line ends."""
    if encoding is None:
        known = (*_UNICODE, *code_pages)
        found = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=known, no_match_encoding=None
        )
        encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f'There is no encoding "{encoding}". Try "utf-8" or "cp1252".') from error
    except UnicodeError as error:
        raise InputError(f"{name} is not text in {encoding}. Save it as UTF-8 text.") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: FilePath, *, encoding: str | None = None, max_bytes: int = MAX_BYTES) -> str:
    """A text file in UTF-8, UTF-16 or one of `CODE_PAGES`, or an InputError that says why not."""
    return decode(read_bytes(path, max_bytes=max_bytes), Path(path).name, encoding=encoding)


def visible(text: str) -> str:
    """Text with composed accents, and without colour codes and characters that show nothing."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def one_line(text: str) -> str:
    """The visible text, with single spaces."""
    return " ".join(visible(text).split())
