"""Compare two versions of a model, or an as-is and a to-be package.

eamodel gap friday.qea today.qea -o gap.xlsx
eamodel gap shop.qea --as-is Baseline --to-be Target
eamodel gap --sample
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _change, _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser, then="AFTER", help_="the later version of the model")
    _change.add_comparison(parser)
    parser.add_argument(
        "--fail-on-difference", action="store_true", help="exit with 1 if anything differs"
    )
    _shared.add_output(parser)


def run(options: Namespace) -> int:
    """Do the job."""
    from eamodel.analysis.gap import gap

    result = gap(*_change.sides(options, _shared.operands(options)), **_change.comparison(options))
    _shared.deliver(options, result, tables=None)
    return int(options.fail_on_difference and not result.changes.empty)
