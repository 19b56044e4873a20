package shop;

public class Product {
    private String sku;
    private String name;
    private Money price;
}
