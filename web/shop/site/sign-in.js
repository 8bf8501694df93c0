import { draw, PIECES } from "./art.js";
import { api, element, find, onSubmit, wasRefused } from "./shop.js";

const form = find("form");
find(".shelf").append(...PIECES.map((id) => draw(element("div", "art"), id)));

onSubmit(form, async function signIn(fields) {
  const answer = await api("POST", "sign-in", fields);
  if (wasRefused(form, answer)) return;
  window.localStorage.setItem("token", answer.token);
  console.info(`Signed in as ${answer.email}`);
  location.assign("/");
});
