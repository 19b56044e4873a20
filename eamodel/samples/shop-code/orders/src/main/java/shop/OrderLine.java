package shop;

public class OrderLine {
    private int quantity;
    private Money unitPrice;
}
