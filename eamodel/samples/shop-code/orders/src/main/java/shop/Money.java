package shop;

import java.math.BigDecimal;

public class Money {
    private BigDecimal amount;
    private String currency;
}
