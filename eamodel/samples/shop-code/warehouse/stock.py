from datetime import datetime, timedelta


class StockService:
    """Implements REQ-03 (SHOP-31)."""

    def reserved_until(self, now: datetime) -> datetime:
        return now + timedelta(minutes=30)
