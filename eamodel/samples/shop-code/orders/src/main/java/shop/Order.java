package shop;

import java.time.Instant;
import java.util.List;

/** Implements REQ-01 (SHOP-12). The gift message is REQ-18 (SHOP-87). */
public class Order {
    private String number;
    private int customerId;
    private Instant placedAt;
    private OrderStatus status;
    private List<OrderLine> lines;
    private String giftMessage;
}
