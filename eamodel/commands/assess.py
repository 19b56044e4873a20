"""Assess a change: what it affects and puts in doubt, who owns it and what it costs.

eamodel assess friday.qea today.qea --rate 95 -o assessment.xlsx
eamodel assess --sample
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _change, _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser, then="AFTER", help_="the later version of the model")
    _shared.add_depth(parser)
    _shared.add_owner_tag(parser)
    _change.add_comparison(parser)
    _change.add_pricing(parser)
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.assess import assess

    pricing = _change.pricing(options)
    before, after = _change.sides(options, _shared.operands(options))
    result = assess(
        before,
        after,
        depth=options.depth,
        owner_tag=options.owner_tag,
        **_change.comparison(options),
        **pricing,
    )
    _shared.deliver(options, result, tables=None)
