"""Say what is in a model: counts, types, relationships and problems."""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.overview import overview

    result = overview(_shared.load_model(options), package=options.package)
    _shared.deliver(options, result, tables=None)
