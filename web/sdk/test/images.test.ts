import { expect, test } from "vitest";
import { flush, useBrowser, visit } from "./harness/browser";
import { answer } from "./harness/http";
import type { Mock } from "./harness/mock";

useBrowser();

const PASSWORD = "Tr0ub4dor-in-the-kiln";

const picture = (width: number) =>
  answer("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="30"/>`);
const routes = { "/mug": picture(40), "/jug": picture(50), "/cup": picture(60), "/scan": picture(70) };

const sizesIn = (mock: Mock) => mock.data("replay").flatMap(({ data }) => data.payload ?? []);

test("each image's size is recorded once, also of one that comes later, and nothing of a blocked one", async () => {
  const markup = `<img id="first" src="/mug"><img src="/mug"><img src="/missing">
    <img class="chat" src="/scan?own"><p class="chat"><img src="/scan?within"></p>`;
  const { mock, page, url } = await visit(markup, { routes, attributes: 'data-block=".chat"' });
  const sizes = () => flush(page).then(() => sizesIn(mock));
  await expect.poll(sizes).toHaveLength(1);
  await page.evaluate(`document.body.insertAdjacentHTML("beforeend", '<p><img srcset="/jug 2x"></p>')`);
  await expect.poll(sizes).toHaveLength(2);
  await page.evaluate("first.src = '/cup'");

  await expect.poll(sizes).toEqual([
    { url: `${url}/mug`, width: 40, height: 30 },
    { url: `${url}/jug`, width: 25, height: 15 },
    { url: `${url}/cup`, width: 60, height: 30 },
  ]);
});

test("an echo in an image's address is masked as it is in the element", async () => {
  const { mock, page } = await visit('<input type="password"><img id="image">', { routes });
  await page.fill("input", PASSWORD);
  await page.evaluate(`image.src = "/mug?for=${PASSWORD}"`);
  await expect.poll(() => flush(page).then(() => sizesIn(mock))).toHaveLength(1);

  const changes = mock.data("replay").flatMap(({ data }) => data.attributes ?? []);
  expect(changes.map(({ attributes }) => attributes.src)).toContain(sizesIn(mock)[0].url);
  expect(JSON.stringify(mock.segments)).not.toContain(PASSWORD);
});

test("an inline image that may be personal is a box of its size, and an icon is kept", async () => {
  const svg = (mark: string) => `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><!--${mark}--></svg>`;
  const [icon, face, scan, preview] = ["icon", "face", "scan".repeat(3000), "preview"].map((mark) => btoa(svg(mark)));
  const url = (file?: string) => `data:image/svg+xml;base64,${file}`;
  const markup = `<img src="${url(icon)}"><img class="avatar" src="${url(face)}"><p style="background: url('${url(scan)}')"></p>
    <input type="file"><img id="shown">`;
  const { mock, page } = await visit(markup, { routes });
  const sizes = () => flush(page).then(() => sizesIn(mock));
  await expect.poll(sizes).toHaveLength(1);
  await page.setInputFiles("input", { name: "a.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg("preview")) });
  await page.evaluate(`shown.src = "${url(preview)}"`);

  const box = { url: expect.stringMatching(/^blob:/), width: 40, height: 30 };
  await expect.poll(sizes).toEqual([box, box]);
  const sent = JSON.stringify(mock.segments);
  expect([icon, face, scan, preview].map((file) => sent.includes(String(file)))).toEqual([true, false, false, false]);
});

test("the preview of a file that was chosen in a frame is a box too", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"></svg>`;
  const { mock, page } = await visit(`<iframe srcdoc="<input type=file id=chooser><img>"></iframe>`, { routes });
  await expect.poll(() => flush(page).then(() => mock.text)).toMatch(/"id":"chooser"/);
  const frame = page.frameLocator("iframe");
  await frame.locator("input").setInputFiles({ name: "a.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg) });
  await frame
    .locator("img")
    .evaluate((it, file) => it.setAttribute("src", `data:image/svg+xml;base64,${file}`), btoa(svg));

  await expect.poll(() => flush(page).then(() => sizesIn(mock))).toHaveLength(1);
  expect(mock.text.includes(btoa(svg))).toBe(false);
});
