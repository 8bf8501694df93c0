import { randomBytes } from "node:crypto";
import { ACCOUNT, COUPON, type Product, PRODUCTS, TEST_CARD } from "./catalog";

/** The shopper's mistake, as opposed to the shop's. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Cart {
  lines: (Product & { quantity: number })[];
  coupon: string | null;
  discountCents: number;
  totalCents: number;
}

export interface Order extends Cart {
  id: number;
  address: string;
}

export interface ShopState {
  signIns: number;
  cart: Cart;
  orders: Order[];
  failedOrders: number;
}

export type Fields = Record<string, unknown>;

const sum = (lines: Cart["lines"]): number => lines.reduce((cents, line) => cents + line.cents * line.quantity, 0);

/** The shop has one account, and so one cart. */
export class Store {
  readonly tokensBySession = new Map<string, string>();
  private readonly quantities = new Map<string, number>();
  private readonly orders: Order[] = [];
  private coupon: string | null = null;
  private failedOrders = 0;

  signIn({ email, password }: Fields): { session: string; token: string } {
    if (email !== ACCOUNT.email || password !== ACCOUNT.password) throw new Refusal(401, "Wrong email or password.");
    const [session, token] = [randomBytes(16).toString("hex"), randomBytes(24).toString("base64url")];
    this.tokensBySession.set(session, token);
    return { session, token };
  }

  cart(): Cart {
    const all = PRODUCTS.map((product) => ({ ...product, quantity: this.quantities.get(product.id) ?? 0 }));
    const lines = all.filter((line) => line.quantity > 0);
    const discountCents = this.coupon ? Math.round((sum(lines) * COUPON.percent) / 100) : 0;
    return { lines, coupon: this.coupon, discountCents, totalCents: sum(lines) - discountCents };
  }

  add({ productId }: Fields): Cart {
    const product = PRODUCTS.find(({ id }) => id === productId);
    if (!product) throw new Refusal(404, "There is no such product.");
    this.quantities.set(product.id, (this.quantities.get(product.id) ?? 0) + 1);
    return this.cart();
  }

  remove({ productId }: Fields): Cart {
    this.quantities.delete(String(productId));
    return this.cart();
  }

  /** An empty code takes the coupon off. */
  applyCoupon({ code }: Fields): Cart {
    const typed = typeof code === "string" ? code.trim().toUpperCase() : "";
    if (typed && typed !== COUPON.code) throw new Refusal(422, "We do not know this coupon.");
    this.coupon = typed || null;
    return this.cart();
  }

  placeOrder({ address, cardNumber }: Fields): Order {
    const cart = this.cart();
    if (cart.lines.length === 0) throw new Refusal(422, "Your cart is empty.");
    if (typeof address !== "string" || !address.trim()) throw new Refusal(422, "Enter an address.");
    if (String(cardNumber).replaceAll(" ", "") !== TEST_CARD.number.replaceAll(" ", "")) {
      throw new Refusal(402, "The card was declined.");
    }
    // The shop's bug, kept on purpose: this check forgets the discount.
    if (sum(cart.lines) !== cart.totalCents) {
      this.failedOrders += 1;
      throw new Error(`order lines add up to ${sum(cart.lines)}, but the charge is ${cart.totalCents}`);
    }
    const order = { id: 1001 + this.orders.length, address, ...cart };
    this.orders.push(order);
    this.quantities.clear();
    return order;
  }

  order(id: number): Order {
    const order = this.orders.find((it) => it.id === id);
    if (!order) throw new Refusal(404, "There is no such order.");
    return order;
  }

  /** For the start of an agent's run. */
  reset(): ShopState {
    this.tokensBySession.clear();
    this.quantities.clear();
    [this.orders.length, this.failedOrders, this.coupon] = [0, 0, null];
    return this.state();
  }

  state(): ShopState {
    const { orders, failedOrders } = this;
    return { signIns: this.tokensBySession.size, cart: this.cart(), orders: [...orders], failedOrders };
  }
}
