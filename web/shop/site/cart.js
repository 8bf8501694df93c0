import { draw, PIECES } from "./art.js";
import { api, byTestId, element, find, showCount, showLines } from "./shop.js";

function showCart(cart) {
  showCount(cart);
  showLines(cart, ({ id, name }) => {
    const button = element("button", "remove", "Remove");
    button.ariaLabel = `Remove ${name}`;
    button.addEventListener("click", async () => showCart(await api("DELETE", "cart", { productId: id })));
    return button;
  });
}

// No room is kept for the banner, on purpose: it pushes the checkout button down.
async function showOffer() {
  const { code, percent } = await api("GET", "offer");
  const banner = byTestId("offer");
  find("strong", banner).textContent = `${percent}% off this week`;
  find("span", banner).textContent = `Enter ${code} at checkout.`;
  banner.append(...PIECES.map((id) => draw(element("div", "art"), id)));
  banner.hidden = false;
  console.warn("The offer arrived after the first paint");
}

// This pushes the button down too, just after an input, which CLS excuses.
byTestId("gift").addEventListener("change", ({ target }) => (find(".gift-note").hidden = !target.checked));
byTestId("checkout").addEventListener("click", () => location.assign("/checkout"));
showCart(await api("GET", "cart"));
await showOffer();
