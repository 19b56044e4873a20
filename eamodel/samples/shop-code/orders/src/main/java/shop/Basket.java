package shop;

import java.time.Instant;

public class Basket {
    private Instant updatedAt;
}
