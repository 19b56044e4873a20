package shop;

import java.time.Instant;

public class Shipment {
    private String trackingCode;
    private Instant shippedAt;
}
