"""Document a package or the whole model, for people without EA.

eamodel describe shop.qea -o shop.html
eamodel describe --sample --package Domain -o domain.docx
"""

from argparse import ArgumentParser, Namespace

from eamodel.commands import _document, _shared


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    _shared.add_names(parser, "--types", "describe only these types or stereotypes")
    parser.add_argument(
        "--no-diagrams", dest="diagrams", action="store_false", help="leave the diagrams out"
    )
    _document.add_document(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    from eamodel.analysis.describe import describe

    model = _shared.load_model(options)
    result = describe(
        model, package=options.package, types=options.types, diagrams=options.diagrams
    )
    _document.deliver_document(options, result)
