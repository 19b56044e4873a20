"""Find where an element's operations are called, and which ones never are.

eamodel operation-usage shop.qea OrderService -o usage.xlsx
eamodel operation-usage --sample Order
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _shared
from eamodel.errors import InputError


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser, then="ELEMENT", help_="an element, by name, path, GUID or id")
    _shared.add_output(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.operation_usage import operation_usage

    elements = _shared.operands(options)
    if not elements:
        raise InputError("Name a model and an element: eamodel operation-usage shop.qea Order")
    model = _shared.load_model(options)
    _shared.deliver(options, *(operation_usage(model, one) for one in elements), tables=None)
