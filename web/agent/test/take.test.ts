import { expect, test } from "vitest";
import { Take } from "../src/flow/take";

test.each(["Summer 2024!", "Summer%202024!", "Summer+2024%21"])(
  "a flow does not save a typed secret as %s",
  (spelling) => {
    const page = { url: () => "about:blank" };
    const take = new Take("sign-in", "sign-in.json", page);
    take.add({ page, action: { action: "navigate", url: `https://shop.example/s?q2=${spelling}&page=2` } });
    take.add({
      page,
      action: { action: "fill", selector: { css: "input" }, text: "Summer 2024!" },
      secretName: "password",
    });

    expect(take.flow.steps).toMatchObject([
      { url: "https://shop.example/s?q2={{password}}&page=2" },
      { text: "{{password}}" },
    ]);
  },
);
