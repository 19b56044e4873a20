package shop;

public class Category {
    private String name;
}
