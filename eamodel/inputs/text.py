"""Users' files as bytes and as text."""

import os
import re
import unicodedata

import chardet

from eamodel.errors import InputError
from eamodel.sources.paths import user_path

FilePath = str | os.PathLike[str]

MAX_BYTES = 100_000_000
#: What Windows saves text in, around the world.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp932", "cp949", "gb18030"),
    *(f"cp{page}" for page in range(1250, 1258)),
)
#: A few accents fit several code pages about equally well, and most files are in this one.
_ODDS = {"cp1252": 5}
#: Only these tell code pages apart. Among a thousand English rows, they would be outweighed.
_TELLING = re.compile(rb"<meta [^<>]{1,200}>|(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][0-9@-\xff]*")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\u00ad\u200b\u2060\ufeff]")


def read_bytes(path: FilePath, *, max_bytes: int = MAX_BYTES) -> bytes:
    """A file's content, or an InputError if it is missing, unreadable or too large."""
    file = user_path(path)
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


def decode(data: bytes, name: str, *, encoding: str | None = None) -> str:
    """The text of the file called `name`, without a byte-order mark and with plain line ends."""
    encoding = encoding or _likeliest_encoding(data)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f'There is no encoding "{encoding}". Try "utf-8" or "cp1252".') from error
    except UnicodeError as error:
        raise InputError(f"{name} is not text in {encoding}. Save it as UTF-8 text.") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _likeliest_encoding(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return "utf-8"
    words = data if b"\0" in data else b" ".join([b"", *_TELLING.findall(data), b""])
    guesses = chardet.detect_all(
        words,
        ignore_threshold=True,
        max_bytes=len(words) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    best = max(guesses, key=lambda one: one["confidence"] * _ODDS.get(one["encoding"] or "", 1))
    return best["encoding"] or "utf-8"


def require_read(given: object, kind: type, reader: str) -> None:
    """Refuse a path where what was read from it belongs, and show the call that reads it."""
    if not isinstance(given, kind):
        path = repr(os.fspath(given)) if isinstance(given, str | os.PathLike) else "path"
        raise InputError(f"Read it first: pass ea.{reader}({path}) in its place.")


def read_text(path: FilePath, *, encoding: str | None = None, max_bytes: int = MAX_BYTES) -> str:
    """A text file in UTF-8, UTF-16 or a Windows code page, or an InputError that says why not."""
    return decode(read_bytes(path, max_bytes=max_bytes), user_path(path).name, encoding=encoding)


def visible(text: str) -> str:
    """Text with composed accents, and without colour codes and characters that show nothing."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def one_line(text: str) -> str:
    """The visible text, with single spaces."""
    return " ".join(visible(text).split())
