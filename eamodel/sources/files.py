"""Find the project file that a path means, and tell from its content what it is."""

from pathlib import Path

from eamodel.errors import SourceError
from eamodel.sources import jet
from eamodel.sources.eap import read_eap
from eamodel.sources.qea import read_qea
from eamodel.sources.snapshot import Snapshot

MODEL_SUFFIXES = (".qea", ".qeax", ".eap", ".eapx")

_SQLITE = b"SQLite format 3\0"
_NOT_MODELS = {
    (b"version https://git-lfs",): "is a Git LFS pointer, not the model itself. "
    "Run `git lfs pull` in its repository.",
    (b"PRAGMA ", b"BEGIN TRANSACTION", b"CREATE TABLE"): "is an SQL dump, not a project file. "
    "Rebuild it with a current SQLite: sqlite3 model.qea < dump",
    (b"<?xml", b"\xff\xfe<\0"): "is XML, such as an XMI export, not a project file. "
    "Import it into a project in EA, and open that .qea file.",
    (b"PK\3\4",): "is a zip archive or an Office document, not a project file. "
    "If it holds a model, unpack it first.",
}


def find_model(path: Path) -> Path:
    """Return the path itself or, for a folder, the model in it that was saved last."""
    if not path.is_dir():
        return path
    models = [
        file
        for file in path.iterdir()
        if file.suffix.lower() in MODEL_SUFFIXES and file.is_file() and file.name[0] != "."
    ]
    if not models:
        raise SourceError(
            f"The folder {path} holds no model ({', '.join(MODEL_SUFFIXES)}). "
            "Name the model's file, or the folder that it is in."
        )
    return max(models, key=lambda file: (file.stat().st_mtime_ns, file.name))


def read_file(path: Path, encoding: str | None = None) -> Snapshot:
    """Take a snapshot of a project file, or of the newest one in a folder."""
    try:
        path = find_model(path.expanduser())
        with path.open("rb") as file:
            head = file.read(1024)
    except FileNotFoundError:
        raise SourceError(f"{path} does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise SourceError(
            f"{path} cannot be opened ({error.strerror}). "
            "Check your access to it, and close programs that hold it."
        ) from error
    if head.startswith(_SQLITE):
        return read_qea(path)
    if head.startswith(jet.SIGNATURE):
        return read_eap(path, encoding)
    raise SourceError(f"{path.name} {_diagnose(head)}")


def _diagnose(head: bytes) -> str:
    if not head:
        return "is empty. Copy or download it again."
    if _SQLITE.startswith(head):
        return "is damaged or cut short. Copy or download it again."
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    for openings, advice in _NOT_MODELS.items():
        if text.startswith(openings):
            return advice
    return f"is not an Enterprise Architect project. Name a {' or '.join(MODEL_SUFFIXES)} file."
