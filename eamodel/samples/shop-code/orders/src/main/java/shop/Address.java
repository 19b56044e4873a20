package shop;

public class Address {
    private String street;
    private String postcode;
    private String city;
    private String country;
}
