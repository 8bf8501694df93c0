import { expect, test } from "vitest";
import { answer, dataOf, recordingPage, replayed, useBrowser } from "./harness";

useBrowser();

test("secret fields are masked even when inputs are not", async () => {
  const fields = [
    '<input type="password">',
    '<input name="user[api_key]">',
    '<input autocomplete="one-time-code">',
    '<input autocomplete="billing cc-number">',
    '<input id="CVV">',
    '<label>Card number <input name="f1"></label>',
    '<textarea aria-label="Client secret">hush-default</textarea>',
    '<div contenteditable aria-label="API key"></div>',
  ];
  const { page, stop } = await recordingPage(
    `<input type="hidden" value="hush-hidden">${fields.join("")}<input id="town"><p contenteditable>Notes</p>`,
    { privacy: { maskInputs: false } },
  );
  for (const field of await page.locator("input:visible:not(#town), textarea, div").all())
    await field.fill("hush-typed");
  await page.evaluate(`document.querySelector("[type=password]").type = "text"`);
  await page.locator("input:visible").first().fill("hush-revealed");
  await page.fill("#town", "Ayr");

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  const inputs = dataOf(recording, "activity", { action: "input" });
  expect(inputs.map(({ valueMasked }) => valueMasked)).toEqual([...fields.map(() => true), true, false]);
  expect(inputs[0]).toStrictEqual({ action: "input", tag: "INPUT", inputType: "insertText", valueMasked: true });
  const { frame } = await replayed(recording);
  expect(await frame.locator("#town").inputValue()).toBe("Ayr");
  expect(await frame.locator("p").textContent()).toBe("Notes");
  expect(await frame.locator("input").first().isVisible()).toBe(false);
});

test("inputs are masked by default, and text is not", async () => {
  const { page, stop } = await recordingPage(`<h1>Delivery</h1><input id="town" value="hush-first">
    <textarea>hush-default</textarea><div contenteditable>hush-draft</div><input type="checkbox">`);
  for (const field of ["#town", "textarea", "[contenteditable]"]) await page.fill(field, "hush typed");
  await page.click("[contenteditable]");
  await page.check("[type=checkbox]");

  const recording = await stop();
  expect(recording.privacy).toEqual({ maskText: false, maskInputs: true, networkBodies: false });
  expect(JSON.stringify(recording)).not.toContain("hush");
  expect(dataOf(recording, "activity", { action: "input" }).slice(-2)).toStrictEqual([
    { action: "input", tag: "DIV", inputType: "insertText", valueMasked: true },
    { action: "input", tag: "INPUT", inputType: "change", valueMasked: true, checked: true },
  ]);
  const { frame } = await replayed(recording);
  expect(await frame.locator("#town").inputValue()).toBe("**** *****");
  expect(await frame.locator("h1").textContent()).toBe("Delivery");
});

test("maskText hides text, readable attributes and labels, and keeps CSS", async () => {
  const { page, stop, seen } = await recordingPage(
    `<title>hush</title><style id="sheet">h1 { color: red }</style><h1 title="hush">hush now</h1><p>hush</p>
     <input placeholder="hush"><input type="submit" value="hush"><button aria-label="hush">hush</button>
     <div><template shadowrootmode="open">hush</template></div>`,
    { privacy: { maskText: true, maskInputs: false } },
  );
  await seen("performance", { entryType: "largest-contentful-paint" });
  await page.click("button");
  await page.evaluate(`{ const p = document.querySelector("p"); p.firstChild.data = "hush 2"; p.append("hush 3");
    p.title = "hush 4"; sheet.firstChild.data = "h1 { color: blue }"; }`);

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  expect(dataOf(recording, "activity", { action: "click" })).toMatchObject([{ tag: "BUTTON" }]);
  const heading = (await replayed(recording)).frame.locator("h1");
  expect(await heading.textContent()).toBe("**** ***");
  expect(await heading.evaluate((it) => getComputedStyle(it).color)).toBe("rgb(0, 0, 255)");
});

test("credentials are masked in every channel", async () => {
  const { page, url, stop, seen } = await recordingPage(
    `<meta name="csrf-token" content="hush-meta"><style>.password:hover { --token: 1 }</style>
     <a href="/reset?token=hush-link&step=2" data-api-key="hush-data-1">Your secret: hush-text-1</a>`,
    { privacy: { networkBodies: true } },
    { "/in": answer("application/json", '{"accessToken":"hush-answer","plan":"gold"}') },
  );
  await page.evaluate(`history.pushState(null, "", "/next?session_id=hush-query#hush8f3k2m9x7q1");
    console.log("sent Bearer hush-bearer-1", { clientSecret: "hush-preview" });
    fetch("/in", { method: "POST", body: new URLSearchParams({ user: "buyer", password: "hush form" }),
      headers: { authorization: "hush-header" } }).then((response) => response.text())`);
  await seen("network", { phase: "finished" });

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  expect(JSON.stringify(recording)).toContain(".password:hover { --token: 1; }");
  expect(dataOf(recording, "activity", { action: "navigation" })).toMatchObject([
    { url: `${url}/next?session_id=[redacted]#[redacted]` },
  ]);
  expect(dataOf(recording, "network")).toMatchObject([
    { requestBody: "user=buyer&password=[redacted]", requestHeaders: { authorization: "[redacted]" } },
    {},
    { responseBody: '{"accessToken":"[redacted]","plan":"gold"}' },
  ]);
});

test("scripts and comments are not recorded, also in a frame", async () => {
  const hidden = '<script>"hush-script"</script><!-- hush-comment -->';
  const html = `${hidden}<iframe src="/inner"></iframe><p>Outside</p>`;
  const { page, stop, seen } = await recordingPage(html, {}, { "/inner": hidden });
  await seen("replay", { data: expect.objectContaining({ isAttachIframe: true }) });
  await page.locator("p").evaluate((it) => it.append(" the frame"));

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  const { frame, problems } = await replayed(recording);
  expect(await frame.locator("p").textContent()).toBe("Outside the frame");
  expect(problems).toEqual([]);
});

test("a field's name must end as a secret's does, and a password does not show its length", async () => {
  const { page, stop } = await recordingPage(
    `<input name="max_tokens"><input name="tokenizer"><input type="password" placeholder="Yours">
     <input name="cvc" value="hush"><script>document.querySelector("[name=cvc]").value = ""</script>`,
    { privacy: { maskInputs: false } },
  );
  await page.fill("[name=max_tokens]", "40960000");
  await page.fill("[name=tokenizer]", "sentencepiece");
  await page.fill("[type=password]", "a long hush of a password");

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  const { frame } = await replayed(recording);
  expect(await frame.locator("[name=max_tokens]").inputValue()).toBe("40960000");
  expect(await frame.locator("[name=tokenizer]").inputValue()).toBe("sentencepiece");
  expect(await frame.getByPlaceholder("Yours").inputValue()).toBe("********");
});

test.each([true, false])(
  "a value does not echo if it was filled in, set by a script or typed in a masked region, with debugger %s",
  async (hasDebugger) => {
    const { page, stop } = await recordingPage(
      `<input type="password" value="hush-filled-1"><input name="pin"><p class="private"><input name="iban"></p>`,
      { debugger: hasDebugger, masked: ".private", privacy: { maskInputs: false } },
    );
    await page.evaluate(`document.querySelector("[name=pin]").value = "48291377";
    console.log("hush-filled-1 48291377 DE02120300000000202051 stay")`);
    await page.fill("[name=iban]", "DE02120300000000202051");

    expect(dataOf(await stop(), "console")).toMatchObject([{ args: ["[redacted] [redacted] [redacted] stay"] }]);
  },
);
