import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { GENERATED, typesOfServer } from "../scripts/types";

test("the generated types are those of the server's OpenAPI document", { timeout: 120_000 }, async () => {
  const advice = "the API has changed; run `npm run generate -w client` in web/";
  expect(await readFile(GENERATED, "utf8"), advice).toBe(await typesOfServer());
});
