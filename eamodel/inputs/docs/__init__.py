"""Architecture documents that live beside a model: decisions, diagrams, API specs, agreements."""

from eamodel.inputs.docs.catalogue import Docs, read_docs, stamp_of_docs

__all__ = ["Docs", "read_docs", "stamp_of_docs"]
