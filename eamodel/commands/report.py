"""Write the model at a glance: overview, quality, traceability and structure.

eamodel report shop.qea -o shop.docx
eamodel report --sample --sections overview,description -o shop.html
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

import eamodel
from eamodel.commands import _document, _shared

#: The public function behind each section.
SECTIONS = {
    "overview": "overview",
    "quality": "check",
    "traceability": "trace",
    "structure": "structure",
    "use-case-points": "use_case_points",
    "description": "describe",
}
AT_A_GLANCE = ("overview", "quality", "traceability", "structure")


def sections(text: str) -> list[str]:
    """An argument that lists sections between commas."""
    names = _shared.names(text.lower())
    for name in names or [""]:
        if name not in SECTIONS:
            raise ArgumentTypeError(f'"{name}" is no section. Choose from: {", ".join(SECTIONS)}.')
    return names


def configure(parser: ArgumentParser) -> None:
    """Add this job's arguments."""
    _shared.add_model(parser)
    _shared.add_package(parser)
    parser.add_argument(
        "--sections",
        type=sections,
        action="extend",
        metavar="A,B",
        help=f"these, in this order, from: {', '.join(SECTIONS)} (the first four)",
    )
    _document.add_document(parser)


def run(options: Namespace) -> None:
    """Do the job."""
    model = _shared.load_model(options)
    chosen = dict.fromkeys(options.sections or AT_A_GLANCE)
    results = [getattr(eamodel, SECTIONS[name])(model, package=options.package) for name in chosen]
    _document.deliver_document(options, *results)
