// One page: JSON, a console that hears everything, routes in the fragment, and a code in six boxes.

import { answer, serve } from "../harness";
import { type App, typeInto } from "./app";

const PASSWORD = 'blue "otter" 77&co';
const TOKEN = `at1.${"Zk3q9Xw2Lp7Rt5Vb".repeat(8)}.e8Hn4Jm6Cd0s`;
const EARLY = "b7e41c9a03f852d6";

const html = `<main>
    <span id="who">Work e-mail</span><input id="a" aria-labelledby="who">
    <input id="b" type="password"><button id="eye">Show</button>
    <div id="code">${'<input maxlength="1">'.repeat(6)}</div>
    <button id="go">Sign in</button><output></output>
  </main>
  <script>
    console.log("boot", "${EARLY}");
    eye.onclick = () => (b.type = "text");
    for (const field of [a, b]) field.oninput = () => console.debug("state", { draft: field.value });
    go.onclick = async () => {
      const digits = [...code.children].map((box) => box.value).join("");
      const body = JSON.stringify({ u: a.value, p: b.value, c: Number(digits), max_tokens: 40960000 });
      const { data } = await (await fetch("/api/in", { method: "POST", body, headers: { "content-type": "application/json" } })).json();
      console.info("submitted " + body, btoa(b.value), { held: data.accessToken });
      await fetch("/api/me?trace=" + encodeURIComponent(b.value), { headers: { "x-api-key": "${EARLY}" } });
      console.error("invalid token: signature_expired, retrying");
      history.pushState(null, "", "/app#/reports/quarterly");
      document.querySelector("output").textContent = "Ready with " + data.accessToken;
    };
  </script>`;

const signedIn = `{"data":{"accessToken":"${TOKEN}","token_type":"opaque-v2","tokenCount":8123,"id":12345678901234567890}}`;

export const dashboard: App = {
  start: () => serve({ "/": html, "/api/in": answer("application/json", signedIn) }),
  async visit(page, url) {
    await page.goto(url);
    await typeInto(page, { "#a": "ingrid.solheim@example.com", "#b": PASSWORD.slice(0, -3) });
    await page.click("#eye");
    await page.press("#b", "End");
    await page.keyboard.type(PASSWORD.slice(-3));
    for (const [index, digit] of [..."482913"].entries()) await page.locator("#code input").nth(index).fill(digit);
    await page.click("#go");
    await page.getByText("Ready with").waitFor();
  },
  secrets: [
    ...["77&co", "77%26co", btoa(PASSWORD).slice(0, -1), "ingrid.solheim", "482913"],
    ...[TOKEN.slice(0, 20), TOKEN.slice(-12), EARLY],
  ],
  evidence: ["invalid token: signature_expired", "40960000", "opaque-v2", "8123", "12345678901234567890"],
};
