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
