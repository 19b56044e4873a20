package shop;

/** Implements REQ-08.1 (SHOP-21). */
public class CardPayment extends Payment {
    private String token;
}
