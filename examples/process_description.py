"""A process description: its diagram, who does what, and each step in detail.

Copy this file, then change the model, the names and the text.
"""

import pandas as pd

import eamodel as ea

model = ea.sample()  # Yours: ea.load("model.qea")
process = model.diagram("Order fulfilment")

who_does_what = pd.DataFrame(
    {"Done by": step.parent.name if step.parent else "", "Step": step.name, "How": step.notes}
    for step in process.elements
    if step.kind == "Activity"
)

ea.report(
    "process-description.docx",
    """
    # Purpose
    Say what starts the process, what it delivers, and who owns it.

    # The flow
    """,
    process,
    "# Who does what",
    who_does_what,
    "# In detail",
    ea.describe(model, package=process.package, diagrams=False),
    title=f"Process description: {process.name}",
)
