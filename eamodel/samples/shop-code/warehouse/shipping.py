class ShippingService:
    """Implements REQ-10 (SHOP-44)."""

    def tracking_link(self, code: str) -> str:
        return f"https://carrier.example/track/{code}"
