import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startCapture } from "@playhead/capture/playwright";
import { ACCOUNT, TEST_CARD } from "@playhead/shop";
import { chromiumFlags, launchChromium } from "@playhead/testing";
import { expect, onTestFinished, test } from "vitest";
import { agent, BROWSER_FLAGS, connect, ENV, newFolder, newShop, newSite, node, pathOf, useServer } from "./harness";

const server = useServer();
const stepsOf = ({ flow }: { flow: { steps: Record<string, unknown>[] } }) => flow.steps;

async function playwrightTest(folder: string, env: object) {
  const use = { launchOptions: { executablePath: ENV.CHROMIUM, args: chromiumFlags } };
  await writeFile(
    join(folder, "playwright.config.js"),
    `module.exports = ${JSON.stringify({ testDir: "tests", use })};`,
  );
  await symlink(pathOf("../../node_modules"), join(folder, "node_modules")).catch(() => {});
  return node(folder, [pathOf("../../node_modules/@playwright/test/cli.js"), "test"], env);
}

test("the recorder has its parameters and its eleven actions", async () => {
  const { tools } = await (await connect(await newFolder())).client.listTools();
  const verbs = ["tabs", "snapshot", "navigate", "click", "fill", "select", "key", "wait"];
  expect(tools.map(({ name }) => name)).toEqual([...verbs.map((verb) => `browser_${verb}`), "devtools_recorder"]);
  const { properties = {}, required } = tools.at(-1)?.inputSchema ?? {};
  expect(
    Object.entries(properties)
      .map(([name, schema]) => `${name}:${Object(schema).type}`)
      .join(" "),
  ).toBe(
    "action:string format:string path:string tabId:integer name:string flowId:string assertion:object label:string " +
      "stepIndex:integer field:string paramName:string params:object stopAtCheckpoint:string fromStep:integer continueOnFailure:boolean",
  );
  expect([required, Object(properties.action).enum.join(" ")]).toEqual([
    ["action"],
    "start stop status list get add_assertion add_checkpoint parameterize replay delete_step export",
  ]);
});

test("a client records, parameterizes, replays and exports a checkout, and Playwright passes it", async () => {
  const [shop, folder] = [await newShop(), await newFolder()];
  const { call, attempt, refOf } = await connect(folder);
  const recorder = (input: object) => call("devtools_recorder", input);
  const fill = async (name: string, text: string) =>
    call("browser_fill", { ref: await refOf(`textbox "${name}`), text });

  await recorder({ action: "start", tabId: 1234, name: "checkout" });
  await call("browser_navigate", { url: `${shop.url}/sign-in` });
  await call("browser_wait", { text: "Welcome back" });
  await fill("Email", ACCOUNT.email);
  await fill("Password", ACCOUNT.password);
  expect(await call("browser_snapshot")).not.toContain(ACCOUNT.password);
  await call("browser_key", { key: "Enter" });
  await call("browser_click", { ref: await refOf("Add to cart: Morning mug") });
  await recorder({ action: "add_checkpoint", label: "in the cart" });
  await call("browser_navigate", { url: "/checkout" });
  await fill("Street address", "12 Example Street");
  for (const [name, text] of [
    ["Card number", TEST_CARD.number],
    ["Expiry", TEST_CARD.expiry],
    ["Security code", TEST_CARD.cvc],
  ] as const)
    await fill(name, text);
  await call("browser_click", { ref: await refOf("Pay now") });
  await recorder({ action: "add_assertion", flowId: "checkout", assertion: { text: "Order confirmed" } });
  expect(await recorder({ action: "status" })).toMatchObject({ recording: true, flowId: "checkout", stepCount: 14 });
  const { path } = await recorder({ action: "stop", flowId: "checkout" });
  const edited = await recorder({
    action: "parameterize",
    flowId: "checkout",
    stepIndex: 2,
    field: "text",
    paramName: "email",
  });

  expect(edited.parameters).toEqual(["email", "password", "cardNumber", "cardExpiry", "cvc"]);
  expect(
    stepsOf(edited)
      .slice(2, 6)
      .map(({ selector }) => selector),
  ).toEqual([...["Email", "Password", "Password"].map((name) => ({ role: "textbox", name })), { testId: "add-mug" }]);
  expect(await readFile(path, "utf8")).not.toMatch(
    new RegExp([ACCOUNT.password, TEST_CARD.number, TEST_CARD.expiry, `"${TEST_CARD.cvc}"`].join("|")),
  );
  const replay = { action: "replay", flowId: "checkout", tabId: 1234 };
  expect((await attempt("devtools_recorder", { ...replay, params: { email: "[e-mail]" } })).text).toContain(
    "missing parameters: password, cardNumber",
  );
  expect((await call("browser_tabs")).tabs).toMatchObject([{ tabId: 1234, url: `${shop.url}/orders/1001` }]);

  const params = { ...ACCOUNT, cardNumber: TEST_CARD.number, cardExpiry: TEST_CARD.expiry, cvc: TEST_CARD.cvc };
  expect(await recorder({ ...replay, params: ACCOUNT, stopAtCheckpoint: "in the cart" })).toMatchObject({
    status: "passed",
    nextStep: 7,
  });
  expect(shop.state().orders).toHaveLength(1);
  expect((await recorder({ ...replay, params, fromStep: 7 })).steps).toHaveLength(7);
  expect(shop.state().orders).toHaveLength(2);

  await recorder({
    action: "export",
    flowId: "checkout",
    format: "playwright",
    path: join(folder, "tests/checkout.spec.ts"),
  });
  const variables = Object.entries(params).map(([name, value]) => [`PLAYHEAD_PARAM_${name.toUpperCase()}`, value]);
  const { code, out } = await playwrightTest(folder, Object.fromEntries(variables));
  expect([code, shop.state().orders.length], out).toEqual([0, 3]);
});

test("a selector is the first that is stable, and quotes and code stay text in the exported test", async () => {
  const nasty = `"'\`\${process.exit(1)}*/ \\ {{name}} {{{{}} \u2028"); process.exit(1); //`;
  const site =
    await newSite(`<button data-testid="one">Same</button><button data-testid="two" aria-label='a "b" \\ \`c\`'></button>
    <button data-testid="two">Same</button><button>Same</button><label>Due <input type="color"></label>
    <select aria-label="Size"><option>S<option>it's "L"</select><iframe srcdoc="<button>Inside</button>"></iframe>
    <textarea aria-label="Note" oninput="out.textContent = this.value.length"></textarea><p id="out"></p>
    <label>PIN <input type="password" name="pin"></label><div aria-label="Blob" style="height: 20px"></div>`);
  const folder = await newFolder();
  const { call, refOf } = await connect(folder);
  await call("browser_navigate", { url: `${site.url}/?access_token=abc123def&page=2` });
  await call("devtools_recorder", { action: "start", name: nasty });
  for (const selector of ["button:nth-of-type(1)", "button:nth-of-type(2)", "button:nth-of-type(4)", "div"])
    await call("browser_click", { selector });
  await call("browser_click", { ref: await refOf("Inside") });
  await call("browser_select", { selector: "select", value: `it's "L"` });
  await call("browser_fill", { selector: "textarea", text: nasty });
  await call("browser_wait", { text: String(nasty.length) });
  for (const key of ["x", "y", "Tab"]) await call("browser_key", { selector: "[name=pin]", key });
  await call("devtools_recorder", { action: "add_checkpoint", label: `${nasty}\n` });
  const recorded = await call("devtools_recorder", { action: "stop" });

  expect(
    stepsOf(recorded)
      .slice(0, 5)
      .map(({ selector }) => selector),
  ).toEqual([
    { testId: "one" },
    { role: "button", name: 'a "b" \\ `c`' },
    { css: "body > button:nth-of-type(4)" },
    { label: "Blob" },
    { role: "button", name: "Inside", frames: ["iframe"] },
  ]);
  expect(stepsOf(recorded).slice(8, 10)).toMatchObject([{ action: "fill", text: "{{pin}}" }, { key: "Tab" }]);
  expect([recorded.flow.startUrl, recorded.parameters]).toEqual([
    `${site.url}/?access_token={{accessToken}}&page=2`,
    ["accessToken", "pin"],
  ]);
  const { flowId } = recorded;
  expect(
    await call("devtools_recorder", { action: "replay", flowId, params: { accessToken: "t", pin: 12 } }),
  ).toMatchObject({ status: "passed" });
  await call("devtools_recorder", { action: "export", flowId, path: "tests/quotes.spec.ts" });
  const { out } = await playwrightTest(folder, { PLAYHEAD_PARAM_ACCESSTOKEN: "t", PLAYHEAD_PARAM_PIN: "12" });
  expect(out).toContain("1 passed");
});

test("a selector that matches nothing, or several, fails its step with the candidates", async () => {
  const [site, folder] = [
    await newSite('<a href="/">Home</a><button id="left">Pay now</button><button id="right">Pay now</button>'),
    await newFolder(),
  ];
  const steps = [{ role: "button", name: "Pay" }, { role: "button", name: "Pay now" }, "#left"].map((selector) => ({
    action: "click",
    selector,
    timeoutMs: 2000,
  }));
  await writeFile(join(folder, "pay.json"), JSON.stringify({ version: 1, name: "pay", startUrl: site.url, steps }));
  const { attempt } = await connect(folder);
  const replay = async (more: object) =>
    (await attempt("devtools_recorder", { action: "replay", flowId: "pay.json", ...more })).data;
  const buttons = [{ css: "#left" }, { css: "#right" }];

  const none = {
    stepIndex: 0,
    error: 'button "Pay" matches nothing',
    candidates: [...buttons, { role: "link", name: "Home" }],
  };
  expect(await replay({})).toMatchObject({ status: "failed", nextStep: 0, steps: [{ status: "passed" }, none] });
  const several = { error: 'button "Pay now" matches 2 elements', candidates: buttons };
  expect(await replay({ continueOnFailure: true })).toMatchObject({
    status: "failed",
    steps: [{}, none, several, { status: "passed" }],
  });
});

test("the same actions are commands, and a wrong flow names its field", async () => {
  const [site, folder] = [
    await newSite('<input aria-label="Name" oninput="out.textContent = `Hello ${this.value}`"><p id="out">'),
    await newFolder(),
  ];
  const flow = (...args: string[]) => agent(folder, ["flow", ...args, "--json", ...BROWSER_FLAGS]);
  const done = async (...args: string[]) => {
    const { code, out, err } = await flow(...args);
    expect(code, out + err).toBe(0);
    return JSON.parse(out);
  };
  await done("start", "Greet");
  onTestFinished(async () => void (await flow("stop")));
  await agent(folder, ["call", "browser_navigate", JSON.stringify({ url: site.url })]);
  await agent(folder, ["call", "browser_fill", '{"selector": "input", "text": "Ann"}']);
  await done("add_assertion", "greet", '{"text": "Hello Bo", "timeoutMs": 1000}');
  await done("add-checkpoint", "greet", "early", "--step-index", "0");
  expect(await done("status")).toMatchObject({ recording: true, stepCount: 4 });
  await done("stop");
  await done("delete-step", "greet", "1");
  await done("parameterize", "greet", "1", "text", "who");
  expect(stepsOf(await done("get", "greet")).map(({ action }) => action)).toEqual(["navigate", "fill", "wait"]);
  expect((await done("replay", "greet", "--param", "who=Bo")).status).toBe("passed");
  expect((await flow("replay", "greet", "--param", "who=Cy")).code).toBe(1);
  expect((await done("export", "greet")).code).toContain("fill(params.who)");
  await writeFile(join(folder, "greet.spec.ts"), "// Written by hand");
  const { replaced, code } = await done("export", "greet", "--path", "greet.spec.ts");
  expect([await readFile(replaced, "utf8"), await readFile(join(folder, "greet.spec.ts"), "utf8")]).toEqual([
    "// Written by hand",
    code,
  ]);
  expect((await done("export", "greet", "--path", "greet.spec.ts")).replaced).toBeUndefined();

  await writeFile(
    join(folder, "playhead-flows/bad.json"),
    '\ufeff{"version": 1, "name": "bad", "steps": [{"action": "fill", "selector": {"name": "x"}}]}',
  );
  expect((await flow("get", "bad")).err).toMatch(
    /bad.json: steps\[0\].selector: must have one of.*steps\[0\].text: is missing/,
  );
  expect((await done("list")).flows).toMatchObject([
    { flowId: "bad", error: expect.any(String) },
    { flowId: "greet", parameters: ["who"] },
  ]);
  expect((await flow("parameterize", "greet", "0", "text", "x")).err).toContain("step 0 has url to parameterize");
  expect((await flow("export", "greet", "--path", ".bashrc")).err).toContain("must end in .spec.ts");
});

test("a stored recording becomes a flow that does the same again", async () => {
  const [shop, { folder, env, projectId }, browser] = [await newShop(), await server.runner(), await launchChromium()];
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(shop.url);
  const capture = await startCapture(page, { privacy: { maskInputs: false } });
  await page.getByLabel("Email").click();
  await page.getByLabel("Email").pressSequentially(ACCOUNT.email);
  await page.getByLabel("Password").fill(ACCOUNT.password);
  await page.keyboard.press("Enter");
  for (const testId of ["add-mug", "cart-link"]) await page.getByTestId(testId).click();
  await page.getByTestId("offer").locator("svg").first().click();
  for (const testId of ["gift", "checkout"]) await page.getByTestId(testId).click();
  await page.getByText("None").waitFor();
  await page.getByLabel("Coupon").pressSequentially("GLAZE10");
  await page.getByTestId("apply-coupon").click();
  const { recordingId } = await server.admin.upload(await capture.stop(), { projectId });

  const made = await agent(folder, ["flow", "from-recording", recordingId, "coupon"], env);
  expect(JSON.parse(made.out)).toMatchObject({
    stepCount: 9,
    parameters: ["email", "password"],
    warnings: [expect.stringContaining("has no test id")],
  });
  await fetch(`${shop.url}/api/reset`, { method: "POST" });
  const params = Object.entries(ACCOUNT).flatMap(([name, value]) => ["--param", `${name}=${value}`]);
  const replayed = await agent(folder, ["flow", "replay", "coupon", ...params, ...BROWSER_FLAGS]);
  expect([replayed.code, shop.state().cart], replayed.out).toMatchObject([
    0,
    { coupon: "GLAZE10", lines: [{ id: "mug" }] },
  ]);
});
