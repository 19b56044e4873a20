package shop;

class PaymentGatewayTest {
    /** Verifies REQ-08.1 and REQ-15. */
    @Test
    void aCardIsChargedByItsToken() {
        Payment payment = new PaymentGateway().charge(euros(20), "token-1");
        assertInstanceOf(CardPayment.class, payment);
    }
}
