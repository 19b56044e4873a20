"""Analyse Sparx Enterprise Architect models in Python.

>>> import eamodel as ea
>>> ea.impact(ea.sample(), "Order").title
'Impact of changing Order'

The public names are listed in `__init__.pyi`. Each is imported on first use, so that
`import eamodel` costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
