/** Implements REQ-05 (SHOP-8). */
export interface CatalogueApi {
  findProducts(words: string): Promise<Product[]>;
}
