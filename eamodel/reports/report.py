"""Write results to a file, in the format that its extension names."""

import os
from pathlib import Path

from eamodel.analysis.result import Result
from eamodel.errors import InputError
from eamodel.reports.saving import replacing


def check_format(path: Path) -> None:
    """Refuse an extension that no writer has, before any work is done."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path.name} has no known extension. Choose from: .xlsx.")


def report(path: str | os.PathLike[str], *results: Result) -> Path:
    """Write results to a file. If that fails, an existing file is left as it was."""
    from eamodel.reports.excel import write_excel

    path = Path(path)
    check_format(path)
    if not results:
        raise InputError("There is nothing to report. Give at least one result.")
    with replacing(path) as draft:
        write_excel(draft, results)
    return path
