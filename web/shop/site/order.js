import { api, byTestId, showLines } from "./shop.js";

const { order, refusal } = await api("GET", location.pathname.slice(1));
byTestId("confirmation").textContent = refusal ?? `Thank you. Order ${order.id} is confirmed.`;
if (order) showLines(order);
