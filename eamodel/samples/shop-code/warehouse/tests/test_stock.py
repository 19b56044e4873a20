from datetime import datetime

from warehouse.stock import StockService


def test_a_reservation_lasts_half_an_hour():
    """Verifies REQ-03."""
    noon = datetime(2026, 3, 2, 12)
    assert StockService().reserved_until(noon) == datetime(2026, 3, 2, 12, 30)
