const byId = (id) => document.getElementById(id);

function append(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

const wallet = byId("wallet").attachShadow({ mode: "open" });
append(wallet, "style", "p { margin: 0; padding: 8px; border: 1px dashed; }");
const account = await (await fetch("/account.json")).json();
append(wallet, "p", `Saved for later: ${account.savedCard}`).className = "saved";

byId("reveal").addEventListener("click", () => {
  byId("password").type = "text";
});

byId("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify(Object.fromEntries(new FormData(event.target)));
  const headers = { "content-type": "application/json" };
  const { order } = await (await fetch("/sign-in.json", { method: "POST", headers, body })).json();
  const row = append(byId("orders"), "tr", "");
  for (const cell of [order.id, order.email, order.phone]) append(row, "td", cell);
  row.id = "latest";
  // Nothing marks this copy of the password as a secret.
  append(event.target, "p", `Accepted ${byId("password").value} just now`);
});

byId("payment").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("status").firstChild.data = `Charged ${byId("card").value} in full`;
  byId("status").className = "paid";
  document.querySelector(".hint").remove();
  append(document.querySelector(".staff-notes"), "p", "Offer free bulbs next time");
  append(byId("support-chat"), "p", "A neighbour took it in").className = "message";
});
