"""A business requirements document: goals, requirements, use cases and their coverage.

Copy this file, then change the model, the names and the text.
"""

import eamodel as ea

model = ea.sample()  # Yours: ea.load("model.qea")

goals = model.elements.query("kind == 'Goal'")[["name", "notes"]]
actors = model.elements.query("kind == 'Actor'")[["name", "notes"]]
requirements = model.elements.query("kind == 'Requirement'").sort_values("name")

ea.report(
    "business-requirements.docx",
    """
    # Scope
    Say which part of the business this covers, and what it leaves out.

    # Goals
    """,
    goals,
    "# Who is involved",
    actors,
    "# Requirements",
    requirements[["name", "priority", "status", "notes"]],
    "# Use cases",
    ea.describe(model, package="Shop/Use cases", types="UseCase"),
    "# Coverage",
    ea.trace(model),
    """
    # Approval
    | Role | Name | Date |
    |---|---|---|
    | Business owner | | |
    | Lead analyst | | |
    """,
    title="Business requirements",
    rows=max(len(requirements), 200),  # A signed document must list every requirement.
)
