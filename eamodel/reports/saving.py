"""Write a file so that it is either complete or left as it was."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eamodel.errors import OutputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary file beside `path`, which takes its place if the block succeeds."""
    with _explained(path):
        target = path.expanduser().resolve()
        if not target.parent.is_dir():
            raise OutputError(
                f"The folder {path.parent} does not exist. Create it, or choose another."
            )
        if target.is_dir():
            raise OutputError(f"{path} is a folder. Give the name of a file.")
        draft = target.with_name(f".{uuid.uuid4().hex[:8]}{target.suffix}")
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise OutputError(
            f"{path} cannot be written. If it is open in Excel or another program, close it and "
            "try again. Otherwise choose a folder that you may write to."
        ) from error
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror or error}.") from error
