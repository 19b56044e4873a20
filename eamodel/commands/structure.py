"""Find dependency cycles, hubs and single points of failure, and measure package coupling.

eamodel structure shop.qea -o structure.xlsx
eamodel structure --sample --level 1
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _shared

_PRINTED_TABLES = 5


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    add = parser.add_argument
    _shared.add_names(parser, "--relationships", "use only these")
    add("--level", type=int, metavar="N", help="merge packages that lie more than N levels deep")
    add("--hubs", type=int, default=25, metavar="N", help="list this many hubs (25)")
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.structure import structure

    result = structure(
        _shared.load_model(options),
        package=options.package,
        relationships=options.relationships,
        level=options.level,
        hubs=options.hubs,
    )
    _shared.deliver(options, result, tables=_PRINTED_TABLES)
