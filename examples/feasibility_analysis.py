"""A feasibility analysis: can the target landscape be reached, and at what cost?

Copy this file, then change the model, the names and the text.
"""

import eamodel as ea

model = ea.sample()  # Yours: ea.load("model.qea")
as_is, to_be = model.package("As-is"), model.package("To-be")

gap = ea.gap(as_is, to_be)
cost = ea.estimate(gap)
risks = model.elements.query("kind == 'Risk'")[["name", "status", "notes"]]

ea.report(
    "feasibility-analysis.docx",
    """
    # Purpose
    Say what is proposed, and which decision this document supports.
    """,
    model.diagram("Goals and capabilities"),
    "# The situation today",
    model.diagram("As-is landscape"),
    "# The proposal",
    model.diagram("To-be landscape"),
    gap,
    "# Effort",
    cost,
    "# Risks",
    risks,
    f"""
    # Recommendation
    The work is estimated at **{cost.hours:,.0f} hours**. Say whether to go ahead, and why.
    """,
    title="Feasibility analysis",
)
