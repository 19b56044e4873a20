"""Search names, notes, features, tags, scenarios and documents.

Every word must occur. Case and accents do not matter.

  eamodel search --sample refund
  eamodel search shop.qea payment card --types Requirement,UseCase
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser, then="TERM", help_="a word, part of one, or a quoted phrase")
    _shared.add_names(parser, "--types", "only elements of these types")
    _shared.add_names(parser, "--stereotypes", "only elements with these stereotypes")
    _shared.add_names(parser, "--any-of", "at least one of these terms must occur too")
    _shared.add_names(parser, "--prefer", "these terms only move a hit up")
    _shared.add_package(parser)
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.search import search

    result = search(
        _shared.load_model(options),
        _shared.operands(options),
        types=options.types,
        stereotypes=options.stereotypes,
        package=options.package,
        any_of=options.any_of or (),
        prefer=options.prefer or (),
    )
    _shared.deliver(options, result, tables=3)
