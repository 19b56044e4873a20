/** Implements REQ-01.1 (SHOP-13). */
export function totalInCents(prices: number[], delivery: number): number {
  return prices.reduce((sum, price) => sum + price, delivery);
}
