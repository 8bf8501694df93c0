export interface Product {
  id: string;
  name: string;
  note: string;
  cents: number;
}

export const PRODUCTS: Product[] = [
  { id: "mug", name: "Morning mug", note: "Stoneware, 350 ml", cents: 2400 },
  { id: "teapot", name: "Round teapot", note: "Sage glaze, 900 ml", cents: 6800 },
  { id: "vase", name: "Bottle vase", note: "Cobalt glaze, 24 cm", cents: 4600 },
  { id: "bowl", name: "Noodle bowl", note: "Ochre glaze, 19 cm", cents: 2800 },
];

// All three are made up, and work nowhere else.
export const ACCOUNT = { email: "shopper@example.com", password: "wet-clay-4-ever" };
export const TEST_CARD = { number: "4242 4242 4242 4242", expiry: "12/34", cvc: "737" };
export const COUPON = { code: "GLAZE10", percent: 10 };
