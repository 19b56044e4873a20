"""The options that say how a source is read."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from eamodel.errors import SourceError

if TYPE_CHECKING:
    from eamodel.model.model import Model


def add_source_options(parser: ArgumentParser) -> None:
    """Add the options that `load_source` follows."""
    add = parser.add_argument_group("reading the model").add_argument
    add("--schema", help="the schema that holds EA's tables on a server")
    add(
        "--encoding",
        "--model-encoding",
        dest="model_encoding",
        metavar="CODE_PAGE",
        help="that of an old .eap file, such as cp1250",
    )
    add("--timeout", type=float, default=15, metavar="SECONDS", help="to connect to a server (15)")


def load_source(source: str, options: Namespace) -> "Model":
    """Load a source that the user named."""
    from eamodel.model.loading import load

    try:
        return load(
            source, schema=options.schema, encoding=options.model_encoding, timeout=options.timeout
        )
    except SourceError as error:
        if "encoding" not in options:
            raise
        raise SourceError(str(error).replace("--encoding", "--model-encoding")) from None
