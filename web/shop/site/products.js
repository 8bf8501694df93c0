import { draw } from "./art.js";
import { api, find, money, showCount } from "./shop.js";

function card({ id, name, note, cents }) {
  const item = find("template").content.cloneNode(true);
  draw(find(".art", item), id);
  find("h2", item).textContent = name;
  find("p", item).textContent = note;
  find("strong", item).textContent = money(cents);
  const button = find("button", item);
  button.dataset.testid = `add-${id}`;
  button.ariaLabel = `Add to cart: ${name}`;
  button.addEventListener("click", async function addToCart() {
    const cart = await api("POST", "cart", { productId: id });
    showCount(cart);
    find(".added").textContent = `${name} is in your cart.`;
    console.log("Cart updated", { added: id, totalCents: cart.totalCents });
  });
  return item;
}

const [{ products }, cart] = await Promise.all([api("GET", "products"), api("GET", "cart")]);
find(".products").append(...products.map(card));
showCount(cart);
