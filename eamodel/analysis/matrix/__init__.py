"""Relationship matrices between any two sets of elements, over one or more hops."""

from eamodel.analysis.matrix.cells import matrix
from eamodel.analysis.matrix.result import RelationshipMatrix

__all__ = ["RelationshipMatrix", "matrix"]
