"""Check a model's quality, and hold it against code, requirements and a CMDB.

eamodel check shop.qea --rules governance.json --junit check.xml
eamodel check shop.qea --accepted accepted.json --update-accepted
eamodel check --sample --fail-on never

It prints Markdown that starts with PASSED or FAILED, and exits with 0 or 1 to match.
"""

import warnings
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import eamodel as ea
from eamodel.commands import _shared
from eamodel.errors import InputError

if TYPE_CHECKING:
    from eamodel.analysis.check import Quality

_INPUTS = ("model", "rules", "accepted", "requirements", "cmdb")


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    add = parser.add_argument
    add("--rules", metavar="FILE", help="the team's rules, such as governance.json")
    _shared.add_names(parser, "--spelling", "check notes in these languages, such as en,de")
    add("--code", metavar="FOLDER", help="compare with this source code")
    add("--requirements", metavar="FILE", help="compare with this requirements document")
    add("--cmdb", metavar="FILE", help="compare with this CMDB export")
    add("--accepted", metavar="FILE", help="set aside the findings that this file lists")
    add("--update-accepted", action="store_true", help="first accept all findings into that file")
    add(
        "--fail-on",
        choices=("error", "warning", "info", "never"),
        default="error",
        help="the lowest severity that fails the check (error)",
    )
    add(
        "--report",
        "-o",
        "--output",
        type=_shared.report_path,
        metavar="FILE",
        help="write every finding to this .md, .xlsx or other report",
    )
    add("--junit", type=Path, metavar="FILE", help="write JUnit XML to this file")
    add("--rows", type=_shared.count, metavar="N", help="print this many findings (200)")


def run(options: Namespace) -> int:
    """Do the job."""
    from eamodel.reports.markdown import markdown_text

    _refuse_clashes(options)
    inputs, model = _read_inputs(options), _shared.load_model(options)
    if options.update_accepted:
        ea.write_accepted(options.accepted, ea.check(model, **inputs))
    accepted = None if options.accepted is None else ea.read_accepted(options.accepted)
    quality = ea.check(model, accepted=accepted, **inputs)
    verdict = quality.verdict(options.fail_on)
    if options.report:
        _write_report(options.report, verdict, quality)
    if options.junit:
        ea.write_junit(options.junit, quality, fail_on=options.fail_on)
    details = "" if options.rows == 0 else f"\n{markdown_text(quality, rows=options.rows)}"
    with suppress(BrokenPipeError):  # A reader such as `head` must not turn a failure into a pass.
        print(f"{verdict}\n{details}", end="")
    return int(not quality.failing(options.fail_on).empty)


def _refuse_clashes(options: Namespace) -> None:
    if options.update_accepted and options.accepted is None:
        raise InputError("--update-accepted needs a file to write: add --accepted accepted.json.")
    taken = {Path(name).resolve() for key in _INPUTS if (name := getattr(options, key))}
    for output in filter(None, (options.report, options.junit)):
        if output.resolve() in taken:
            raise InputError(f"{output} is named twice, and would be overwritten. Choose another.")
        taken.add(output.resolve())


def _read_inputs(options: Namespace) -> dict[str, Any]:
    """The arguments of the check. An unset variable in a job must not skip a part of it."""
    inputs = {"package": options.package, "spelling": options.spelling or False}
    for key in ("rules", "code", "requirements", "cmdb"):
        if (path := getattr(options, key)) == "":
            raise InputError(f"--{key} is followed by an empty name.")
        if path is not None:
            # The result repeats the readers' warnings.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                inputs[key] = getattr(ea, f"read_{key}")(path)
    return inputs


def _write_report(path: Path, verdict: str, quality: "Quality") -> None:
    from eamodel.reports.markdown import markdown_text
    from eamodel.reports.saving import replacing

    if path.suffix.lower() != ".md":
        ea.report(path, quality)
        return
    text = markdown_text(quality, rows=max(len(quality.findings), 1))
    with replacing(path) as draft:
        draft.write_text(f"{verdict}\n\n{text}", encoding="utf-8", newline="\n")
