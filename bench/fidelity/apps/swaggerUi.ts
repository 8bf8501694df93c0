import type { App } from "../app";

const schema = { type: "object", properties: { glaze: { type: "string" }, cone: { type: "integer" } } };
const content = { "application/json": { schema } };
const operation = (summary: string): object => ({
  summary,
  responses: { 200: { description: "The firing", content } },
});
const SPECIFICATION = {
  openapi: "3.0.3",
  info: { title: "Kiln", version: "1.0", description: "Starts and lists **firings**." },
  components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
  paths: {
    "/firings": { get: operation("List firings"), post: { ...operation("Start a firing"), requestBody: { content } } },
    "/firings/last": { put: operation("Change the last"), delete: operation("Stop the last") },
  },
};

export const swaggerUi: App = {
  name: "swagger-ui",
  setUp({ installed, run, write, port }) {
    run("cp", "-R", `${installed("node/node_modules/swagger-ui-dist")}/.`, ".");
    write("kiln.json", JSON.stringify(SPECIFICATION));
    write(
      "swagger-initializer.js",
      `SwaggerUIBundle({ url: "kiln.json", dom_id: "#swagger-ui", validatorUrl: null, layout: "StandaloneLayout",
        presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset] })`,
    );
    return [installed("python/bin/python"), "-m", "http.server", "--bind", "127.0.0.1", String(port)];
  },
  async visit(page, url, look) {
    await page.goto(url);
    await page.getByText("Start a firing").waitFor();
    await look("operations");
    await page.getByText("Start a firing").click();
    await page.mouse.wheel(0, 400);
    await look("opened");
    await page.getByRole("button", { name: "Authorize" }).first().click();
    await look("dialog");
  },
};
