"""Write the model's tables for Excel or Power BI, or its graph as GraphML.

eamodel export shop.qea -o shop.sqlite
eamodel export --sample -o elements.csv --frames elements
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from eamodel.commands import _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=".xlsx, .csv (a file per frame), .sqlite or .graphml",
    )
    _shared.add_names(parser, "--frames", "only these, such as elements,connectors")


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.reports.export import check_export_format, export

    check_export_format(options.output)
    for path in export(_shared.load_model(options), options.output, frames=options.frames):
        print(f"Wrote {path}")
