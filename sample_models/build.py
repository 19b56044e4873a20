"""Write the sample files into the package: `python -m sample_models.build`."""

from pathlib import Path

from sample_models import shop

SAMPLES = Path(__file__).parent.parent / "eamodel" / "samples"


def build(folder: Path) -> None:
    """Write every sample file into a folder."""
    shop.build().save(folder / "shop.qea")
    shop.build(is_next=True).save(folder / "shop-next.qea")


if __name__ == "__main__":
    build(SAMPLES)
