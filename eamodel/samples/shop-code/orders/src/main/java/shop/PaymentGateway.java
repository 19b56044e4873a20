package shop;

/** Sees the provider's tokens and never a card number: REQ-15 (SHOP-22). */
public class PaymentGateway implements PaymentApi {
    public Payment charge(Money amount, String token) {
        return Provider.authorise(amount, token);
    }

    /** Implements REQ-09. SHOP-64: delivery is refunded twice. */
    public Payment refund(Payment payment) {
        return Provider.reverse(payment);
    }
}
