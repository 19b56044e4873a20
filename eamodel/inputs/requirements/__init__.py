"""Read the requirements of a document.

A module per format gives paragraphs and tables. `prose` and `grids` find entries in those, and
`sifting` decides, with the whole document in view, which entries are requirements.
"""

from eamodel.inputs.requirements.reader import read_requirements

__all__ = ["read_requirements"]
