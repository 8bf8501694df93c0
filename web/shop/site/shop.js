import { draw } from "./art.js";

export const find = (selector, within = document) => within.querySelector(selector);
export const byTestId = (id) => find(`[data-testid="${id}"]`);
export const money = (cents) => `$${(cents / 100).toFixed(2)}`;

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export async function api(method, path, fields) {
  const token = window.localStorage.getItem("token");
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(fields && { "content-type": "application/json" }),
  };
  const response = await fetch(`/api/${path}`, { method, headers, body: fields && JSON.stringify(fields) });
  if (response.status === 401 && path !== "sign-in") location.assign("/sign-in");
  return response.json();
}

export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(form)));
  });
}

/** Shows the answer's refusal in the form, and says whether there was one. */
export function wasRefused(form, answer) {
  find(".problem", form).textContent = answer.refusal ?? "";
  return Boolean(answer.refusal);
}

export function showCount(cart) {
  byTestId("cart-count").textContent = cart.lines.reduce((count, line) => count + line.quantity, 0);
}

export function showLines({ lines, totalCents }, controlOf = () => "") {
  const items = lines.map((line) => {
    const item = element("li", "line");
    const about = element("div", "about");
    about.append(element("strong", "", line.name), element("span", "quiet", `${line.quantity} × ${money(line.cents)}`));
    const price = element("span", "", money(line.quantity * line.cents));
    item.append(draw(element("div", "art"), line.id), about, price, controlOf(line));
    return item;
  });
  find(".lines").replaceChildren(...(items.length ? items : [element("li", "quiet", "Your cart is empty.")]));
  byTestId("total").textContent = money(totalCents);
}
