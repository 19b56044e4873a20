CREATE TABLE customers (
    id integer PRIMARY KEY,
    name text,
    email text
);

CREATE TABLE products (
    sku text PRIMARY KEY,
    name text,
    price numeric
);

CREATE TABLE orders (
    number text PRIMARY KEY,
    customer_id integer REFERENCES customers,
    placed_at timestamp,
    status text,
    gift_message text
);

CREATE TABLE order_lines (
    id integer PRIMARY KEY,
    order_number text REFERENCES orders,
    sku text REFERENCES products,
    quantity integer,
    unit_price numeric
);

CREATE TABLE shipments (
    tracking_code text PRIMARY KEY,
    order_number text REFERENCES orders,
    shipped_at timestamp
);

CREATE TABLE payments (
    id integer PRIMARY KEY,
    order_number text REFERENCES orders,
    amount numeric,
    paid_at timestamp
);
