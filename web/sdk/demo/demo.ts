// The page of `playhead demo`, which records its own visitor.

import type { Playhead } from "../src/api";

const POLL_MS = 250;
/** After this many polls without a session, the page says why that may be. */
const PATIENCE = 12;
const LONGEST_FLUSH_MS = 2000;

const query = new URLSearchParams(location.search);
const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const playhead = (): Playhead | undefined => (window as { playhead?: Playhead }).playhead;

function addScriptTag(): void {
  const script = Object.assign(document.createElement("script"), { src: "playhead.js", async: true });
  script.dataset.key = query.get("key") ?? "";
  document.head.append(script);
}

function offerActions(): void {
  let mugs = 0;
  element("add").addEventListener("click", () => {
    element("cart").textContent = `Mugs in the cart: ${++mugs}`;
    console.info("Added a mug", mugs);
  });
  element("throw").addEventListener("click", () => {
    element("trouble").textContent = "An error was thrown. The replay's console has its stack.";
    throw new TypeError("The mug has no handle");
  });
  element("request").addEventListener("click", async () => {
    const { status } = await fetch("no-such-mug.json");
    element("trouble").textContent = `The request got a ${status}. The replay lists it under Network.`;
  });
}

function linkToReplay(): void {
  const link = element("replay") as HTMLAnchorElement;
  let [polls, shown] = [0, ""];
  setInterval(() => {
    const sessionId = playhead()?.sessionId();
    if (!sessionId && ++polls < PATIENCE) return;
    if (shown === (sessionId ?? "none")) return;
    shown = sessionId ?? "none";
    link.hidden = !sessionId;
    link.href = `/sessions/${[query.get("project") ?? "", sessionId ?? ""].map(encodeURIComponent).join("/")}`;
    element("state").textContent = sessionId
      ? "This page is recording your visit, as one script tag would on your own site."
      : "Nothing is being recorded. Open the link that `playhead demo` printed, in a browser without Global Privacy Control.";
  }, POLL_MS);
  link.addEventListener("click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    // So that the replay has the last seconds too.
    event.preventDefault();
    await Promise.race([playhead()?.flush(), new Promise((resolve) => setTimeout(resolve, LONGEST_FLUSH_MS))]);
    location.assign(link.href);
  });
}

addScriptTag();
offerActions();
linkToReplay();
