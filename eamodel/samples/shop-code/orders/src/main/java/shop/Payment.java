package shop;

import java.time.Instant;

public abstract class Payment {
    private Money amount;
    private Instant paidAt;
}
