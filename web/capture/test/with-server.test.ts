// The server never learns what capture masks. So capture could leave echoes that the server alone would have removed.

import { describe, expect, test } from "vitest";
import { startCapture } from "../src/playwright";
import { dashboard } from "./apps/dashboard";
import { helpdesk } from "./apps/helpdesk";
import { praxis } from "./apps/praxis";
import { shop } from "./apps/shop";
import { newPage, useBrowser } from "./harness";
import { placesOf, redacted, without } from "./places";
import { recordUnmasked } from "./unmasked";

useBrowser();

describe.each(Object.entries({ shop, helpdesk, dashboard, praxis }))("%s", (_, { start, visit, secrets, evidence }) => {
  test.each([true, false])(
    "capture and the server leak no more, and lose no more, than the server alone, with maskInputs %s",
    async (maskInputs) => {
      const [url, page, privacy] = [await start(), await newPage(), { maskInputs, networkBodies: true }];
      const stopUnmasked = await recordUnmasked(page, url, privacy);
      const capture = await startCapture(page, { url, privacy });
      await visit(page, url);
      const unmasked = await stopUnmasked();
      const [alone, both] = await Promise.all([unmasked, await capture.stop()].map(redacted));

      // A value that the visit never shows would prove nothing.
      expect([...secrets, ...evidence].filter((value) => placesOf([value], unmasked).length === 0)).toEqual([]);
      expect({
        leaked: without(placesOf(secrets, both), placesOf(secrets, alone)),
        lost: without(placesOf(evidence, alone), placesOf(evidence, both)),
      }).toEqual({ leaked: [], lost: [] });
    },
  );
});
