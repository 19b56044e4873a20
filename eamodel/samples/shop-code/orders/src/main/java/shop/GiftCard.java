package shop;

/** A trial for the winter sale (SHOP-90). */
public class GiftCard {
    private String code;
    private Money balance;
}
