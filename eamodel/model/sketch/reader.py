"""Read one diagram as a whole."""

from eamodel.model.sketch import decorations, rows
from eamodel.model.sketch.data import Sketch
from eamodel.model.sketch.lines import read_lines
from eamodel.model.sketch.shapes import ShapeReader
from eamodel.model.sketch.styles import Options, number
from eamodel.model.text import style_values
from eamodel.sources.snapshot import Snapshot


def read_sketch(snapshot: Snapshot, diagram_id: int) -> Sketch:
    """What a diagram shows, and where."""
    row = rows.stored(snapshot, "t_diagram", "Diagram_ID", [diagram_id])[diagram_id][0]
    options = Options.of(row)
    reader = ShapeReader(snapshot, options)
    xrefs = rows.xrefs(snapshot, [row["ea_guid"]])[rows.guid_key(row["ea_guid"])]
    return Sketch(
        name=row["Name"],
        shapes=reader.shapes(),
        lines=read_lines(snapshot, options, reader.placements),
        lanes=decorations.swimlanes(xrefs) if options.on("SwimlanesActive", True) else (),
        has_vertical_lanes=not number(style_values(row["Swimlanes"]).get("orientation")),
        is_sequence=options.is_sequence,
        has_crows_feet=options.values.get("TConnectorNotation") == "Information Engineering",
    )
