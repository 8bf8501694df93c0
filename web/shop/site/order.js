import { api, byTestId, find, showLines } from "./shop.js";

const { order, refusal } = await api("GET", location.pathname.slice(1));
byTestId("confirmation").textContent = refusal ?? `Thank you. Order ${order.id} is confirmed.`;
if (order) {
  find("h1").textContent = "Order confirmed";
  showLines(order);
}
