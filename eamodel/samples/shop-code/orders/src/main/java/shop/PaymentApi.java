package shop;

public interface PaymentApi {
    Payment charge(Money amount, String token);

    Payment refund(Payment payment);
}
