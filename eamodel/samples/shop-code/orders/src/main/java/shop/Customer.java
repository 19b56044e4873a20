package shop;

/** Implements REQ-12 (SHOP-5). */
public class Customer {
    private int id;
    private String name;
    private String email;
    private Address billingAddress;
}
