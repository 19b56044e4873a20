package shop;

public interface OrderApi {
    Order placeOrder(Basket basket);

    Order getOrder(String number);

    /** Implements REQ-02 (SHOP-15). */
    Order cancelOrder(String number);
}
