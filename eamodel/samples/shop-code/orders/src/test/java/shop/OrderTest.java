package shop;

class OrderTest {
    /** Verifies REQ-01. */
    @Test
    void aNewOrderAwaitsPayment() {
        Order order = api.placeOrder(basketOf("TEA-100"));
        assertEquals(OrderStatus.NEW, order.getStatus());
    }

    /** Verifies REQ-02. */
    @Test
    void aShippedOrderCannotBeCancelled() {
        assertThrows(IllegalStateException.class, () -> api.cancelOrder(shipped()));
    }
}
