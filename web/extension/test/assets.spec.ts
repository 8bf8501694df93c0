import type { AssetPayload } from "@playhead/recording";
import { dataOf, expect, test } from "./harness";
import { serve } from "./harness/relay";

const PAGE = `<!doctype html><title>Shop</title><img src="logo.svg"><img src="img/signed-in.svg">
  <iframe srcdoc="<h1>Framed</h1>"></iframe>`;
const IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>';

test("a capture has the page's frames and public images, and of another only the size", async ({ chrome, tester }) => {
  const { url: origin, stop } = await serve(({ url, headers }, response) => {
    if (url === "/") response.writeHead(200, { "content-type": "text/html", "set-cookie": "visitor=7" }).end(PAGE);
    else if (url === "/logo.svg" || headers.cookie)
      response.writeHead(200, { "content-type": "image/svg+xml" }).end(IMAGE);
    else response.writeHead(401).end();
  });
  const page = await chrome.open(origin);
  await tester.start(page, "session");
  const { recording } = await tester.send(await tester.stop(page));
  await stop();

  const assets = dataOf(recording, "replay", { type: 5 }).map(
    ({ data }) => (data as { payload: AssetPayload }).payload,
  );
  expect(assets).toContainEqual({ url: `${origin}/img/signed-in.svg`, width: 40, height: 30 });
  expect(assets.filter(({ width }) => !width)).toEqual([
    { url: `${origin}/logo.svg`, _dataUrl: `data:image/svg+xml;base64,${btoa(IMAGE)}` },
  ]);
  expect(JSON.stringify(dataOf(recording, "replay"))).toContain('"textContent":"Framed"');
});
