import { Session } from "../src";

export const PAGE_URL = "https://shop.example/cart";
export const environment = { source: "test", userAgent: "none", viewport: { width: 800, height: 600 } };

export const newSession = (options = {}, store?) => Session.start({ url: PAGE_URL, environment, ...options }, store);
export const logged = (...args) => ({ level: "log", args, source: "debugger" });
export const snapshot = (node = {}) => ({ type: 2, data: { node, initialOffset: { left: 0, top: 0 } } });
export const typed = (text) => ({ type: 3, data: { source: 5, id: 1, text } });
export const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
