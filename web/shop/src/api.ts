import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ACCOUNT, COUPON, PRODUCTS } from "./catalog";
import { type Fields, Refusal, type Store } from "./store";

export interface Call {
  store: Store;
  request: IncomingMessage;
  response: ServerResponse;
  path: string;
  bannerDelayMs: number;
}

/** The token of the session that the cookie names. */
export function tokenOf({ store, request }: Call): string | undefined {
  return store.tokensBySession.get(/(?:^|; )shop_session=(\w+)/.exec(request.headers.cookie ?? "")?.[1] ?? "");
}

export async function answerApi(call: Call): Promise<object> {
  const { store, request, response, path } = call;
  const route = `${request.method} ${path}`;
  if (route === "GET /api/state") return store.state();
  if (route === "POST /api/reset") return store.reset();
  if (route === "POST /api/sign-in") {
    const { session, token } = store.signIn(await fieldsOf(request));
    response.setHeader("set-cookie", `shop_session=${session}; Path=/; HttpOnly; SameSite=Lax`);
    return { token, email: ACCOUNT.email };
  }
  const token = tokenOf(call);
  if (!token || request.headers.authorization !== `Bearer ${token}`) throw new Refusal(401, "Sign in first.");
  switch (route.replace(/\d+$/, "ID")) {
    case "GET /api/products":
      return { products: PRODUCTS };
    case "GET /api/offer":
      return sleep(call.bannerDelayMs, COUPON, { ref: false });
    case "GET /api/cart":
      return store.cart();
    case "POST /api/cart":
      return store.add(await fieldsOf(request));
    case "DELETE /api/cart":
      return store.remove(await fieldsOf(request));
    case "POST /api/coupon":
      return store.applyCoupon(await fieldsOf(request));
    case "POST /api/orders":
      return { order: store.placeOrder(await fieldsOf(request)) };
    case "GET /api/orders/ID":
      return { order: store.order(Number(path.split("/").at(-1))) };
    default:
      throw new Refusal(404, "There is no such call.");
  }
}

async function fieldsOf(request: IncomingMessage): Promise<Fields> {
  const fields = await json(request).catch(() => null);
  if (typeof fields !== "object" || fields === null) throw new Refusal(400, "The body is not a JSON object.");
  return fields as Fields;
}
