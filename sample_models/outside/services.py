"""The services, pages and tests of the shop's source tree. They are there to be read, not run."""

OPENAPI = """\
    openapi: 3.1.0
    info:
      title: Shop API
      version: "1.0"
      description: What the Order Service, Payment Gateway and Catalogue Service offer.
    paths:
      /orders:
        post:
          operationId: placeOrder
          summary: Turn a basket into an Order.
      /orders/current:
        get:
          operationId: getOrder
          summary: Read the shopper's latest Order.
        delete:
          operationId: cancelOrder
          summary: Cancel it, unless it has been shipped.
      /orders/export:
        get:
          operationId: exportOrders
          summary: Download the day's orders.
      /payments:
        post:
          operationId: charge
          summary: Take a Payment.
      /products:
        get:
          operationId: findProducts
          summary: Search the catalogue.
    """

SERVICES = {
    "orders/src/main/java/shop/OrderApi.java": """\
        package shop;

        public interface OrderApi {
            Order placeOrder(Basket basket);

            Order getOrder(String number);

            /** Implements REQ-02 (SHOP-15). */
            Order cancelOrder(String number);
        }
        """,
    "orders/src/main/java/shop/PaymentApi.java": """\
        package shop;

        public interface PaymentApi {
            Payment charge(Money amount, String token);

            Payment refund(Payment payment);
        }
        """,
    "orders/src/main/java/shop/PaymentGateway.java": """\
        package shop;

        /** Sees the provider's tokens and never a card number: REQ-15 (SHOP-22). */
        public class PaymentGateway implements PaymentApi {
            public Payment charge(Money amount, String token) {
                return Provider.authorise(amount, token);
            }

            /** Implements REQ-09. SHOP-64: delivery is refunded twice. */
            public Payment refund(Payment payment) {
                return Provider.reverse(payment);
            }
        }
        """,
    "orders/src/test/java/shop/OrderTest.java": """\
        package shop;

        class OrderTest {
            /** Verifies REQ-01. */
            @Test
            void aNewOrderAwaitsPayment() {
                Order order = api.placeOrder(basketOf("TEA-100"));
                assertEquals(OrderStatus.NEW, order.getStatus());
            }

            /** Verifies REQ-02. */
            @Test
            void aShippedOrderCannotBeCancelled() {
                assertThrows(IllegalStateException.class, () -> api.cancelOrder(shipped()));
            }
        }
        """,
    "orders/src/test/java/shop/PaymentGatewayTest.java": """\
        package shop;

        class PaymentGatewayTest {
            /** Verifies REQ-08.1 and REQ-15. */
            @Test
            void aCardIsChargedByItsToken() {
                Payment payment = new PaymentGateway().charge(euros(20), "token-1");
                assertInstanceOf(CardPayment.class, payment);
            }
        }
        """,
    "warehouse/stock.py": '''\
        from datetime import datetime, timedelta


        class StockService:
            """Implements REQ-03 (SHOP-31)."""

            def reserved_until(self, now: datetime) -> datetime:
                return now + timedelta(minutes=30)
        ''',
    "warehouse/shipping.py": '''\
        class ShippingService:
            """Implements REQ-10 (SHOP-44)."""

            def tracking_link(self, code: str) -> str:
                return f"https://carrier.example/track/{code}"
        ''',
    "warehouse/tests/test_stock.py": '''\
        from datetime import datetime

        from warehouse.stock import StockService


        def test_a_reservation_lasts_half_an_hour():
            """Verifies REQ-03."""
            noon = datetime(2026, 3, 2, 12)
            assert StockService().reserved_until(noon) == datetime(2026, 3, 2, 12, 30)
        ''',
    "storefront/src/checkout.ts": """\
        /** Implements REQ-01.1 (SHOP-13). */
        export function totalInCents(prices: number[], delivery: number): number {
          return prices.reduce((sum, price) => sum + price, delivery);
        }
        """,
    "storefront/src/checkout.test.ts": """\
        import { totalInCents } from "./checkout";

        test("REQ-01.1: the total includes delivery", () => {
          expect(totalInCents([1200, 800], 495)).toBe(2495);
        });
        """,
    "storefront/src/catalogue.ts": """\
        /** Implements REQ-05 (SHOP-8). */
        export interface CatalogueApi {
          findProducts(words: string): Promise<Product[]>;
        }
        """,
}
