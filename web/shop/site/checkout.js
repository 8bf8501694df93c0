import { api, byTestId, find, money, onSubmit, showCount, showLines, wasRefused } from "./shop.js";

const [payment, discount, pay] = [find("#payment"), find("#discount"), byTestId("pay")];

function showCart(cart) {
  showCount(cart);
  showLines(cart);
  byTestId("discount").textContent = cart.coupon ? `−${money(cart.discountCents)} (${cart.coupon})` : "None";
}

function setPaying(isPaying) {
  pay.ariaBusy = String(isPaying);
  pay.textContent = isPaying ? "Paying…" : "Pay now";
}

onSubmit(discount, async function applyCoupon({ coupon }) {
  const answer = await api("POST", "coupon", { code: coupon });
  if (!wasRefused(discount, answer)) showCart(answer);
});

onSubmit(payment, async function placeOrder(fields) {
  if (pay.ariaBusy === "true") return;
  setPaying(true);
  const answer = await api("POST", "orders", fields);
  if (wasRefused(payment, answer)) return setPaying(false);
  // The page's half of the bug, kept on purpose: a 500 has no order.
  location.assign(`/orders/${answer.order.id}`);
});

showCart(await api("GET", "cart"));
