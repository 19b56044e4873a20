"""A system change description: what changes, what that affects, and what it costs.

Copy this file, then change the model, the names and the text.
"""

from dataclasses import replace

import eamodel as ea

model = ea.sample()  # Yours: ea.load("model.qea")
changing = ["Order", "Payment"]

hit = ea.impact(model, changing, depth=2)
to_retest = hit.table.query("kind == 'TestCase'")[["name", "path"]]

ea.report(
    "system-change-description.docx",
    """
    # The change
    Say what is asked for, by whom, and why.
    """,
    model.diagram("Domain model"),
    "# Consequences",
    replace(hit, title="What the change affects"),
    "# Effort",
    ea.estimate(hit),
    "# Tests to repeat",
    to_retest,
    """
    # Release
    1. Say how the change goes live.
    2. Say how it is undone if it fails.
    """,
    title="System change description",
)
