"""Read a folder of source code: what it declares, and what its tests name."""

from eamodel.inputs.code.content import Code
from eamodel.inputs.code.reading import read_code

__all__ = ["Code", "read_code"]
