"""How a model hangs together: cycles, hubs, single points of failure and package coupling."""

from eamodel.analysis.structure.analysis import Structure, structure

__all__ = ["Structure", "structure"]
