"""The font that pictures are measured and drawn in, whatever the machine has installed."""

from importlib.util import find_spec
from pathlib import Path

FAMILY = "DejaVu Sans"


def font_files() -> list[Path]:
    """Regular, bold, italic and bold italic, from matplotlib's data, without importing it."""
    spec = find_spec("matplotlib")
    folder = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data/fonts/ttf"
    return [
        folder / f"DejaVuSans{style}.ttf" for style in ("", "-Bold", "-Oblique", "-BoldOblique")
    ]
