import { pack, unpack } from "@rrweb/packer";
import { EventType, IncrementalSource, type eventWithTime } from "@rrweb/types";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "@playhead/testing";
import { harmless, served } from "../src/planted";
import { redactKeepingFormat } from "../src/playhead";
import { recordVisit, type Recording } from "../src/record";
import { play, type Playback } from "../src/replay";
import { contentOf, foundIn, layoutOf, textOf, treeOf, type Scene } from "../src/scene";
import { importAndExport } from "../src/server";
import { secretsFromTheStart, steps } from "../src/visit";

interface Route {
  name: string;
  sanitize(events: eventWithTime[]): Promise<eventWithTime[]>;
  /** What the policy takes although it is no secret. */
  alsoRemoves?: string[];
}

const allHarmlessText = [...harmless.pageText, ...steps.flatMap((step) => step.harmlessText)];
const harmlessMarkup = [...harmless.graphics, harmless.chatLink];

const routes: Route[] = [
  { name: "the default policy, through a server", sanitize: importAndExport },
  {
    name: "the default policy, on packed events",
    sanitize: async (events) => (await redactKeepingFormat(events.map(pack))).map(unpack),
  },
  {
    name: "mask_text and mask_inputs",
    sanitize: (events) => redactKeepingFormat(events, "[privacy]\nmask_text = true\nmask_inputs = true\n"),
    alsoRemoves: allHarmlessText,
  },
  {
    name: "selectors that mask and block",
    sanitize: (events) =>
      redactKeepingFormat(events, '[selectors]\nmask = [".staff-notes"]\nblock = ["#support-chat"]\n'),
    alsoRemoves: [...harmless.staffNotes, ...harmless.chatMessages, harmless.chatLink],
  },
];

let browser: Browser;
let recording: Recording;
let original: Playback;

beforeAll(async () => {
  browser = await launchChromium();
  recording = await recordVisit(browser);
  original = await play(browser, recording.events, recording.stepOffsetsMs);
});

afterAll(() => browser?.close());

describe.each(routes)("$name", ({ sanitize, alsoRemoves = [] }) => {
  const kept = (values: string[]) => values.filter((value) => !alsoRemoves.includes(value));
  let sanitized: Playback;

  beforeAll(async () => {
    sanitized = await play(browser, await sanitize(recording.events), recording.stepOffsetsMs);
  });

  test("the player gives no warning", () => {
    expect(sanitized.warnings).toEqual([]);
  });

  describe.each(steps.map((step, index) => ({ ...step, index })))("when $name", (step) => {
    let before: Scene;
    let after: Scene;

    beforeAll(() => {
      before = original.scenes[step.index];
      after = sanitized.scenes[step.index];
    });

    test("the elements are the same", () => {
      expect(treeOf(after)).toEqual(treeOf(before));
    });

    test("the layout is the same", () => {
      expect(layoutOf(after, before)).toEqual(layoutOf(before, after));
    });

    test("the secrets were there, and are gone", () => {
      const secrets = [...secretsFromTheStart, ...step.secrets];
      expect(foundIn(contentOf(before), secrets)).toEqual(secrets);
      expect(foundIn(contentOf(after), secrets)).toEqual([]);
    });

    test("harmless text stays, unless the policy takes it", () => {
      const texts = [...harmless.pageText, ...step.harmlessText];
      expect(foundIn(textOf(before), texts)).toEqual(texts);
      expect(foundIn(textOf(after), texts)).toEqual(kept(texts));
    });

    test("graphics and links stay, unless the policy takes them", () => {
      expect(foundIn(contentOf(before), harmlessMarkup)).toEqual(harmlessMarkup);
      expect(foundIn(contentOf(after), harmlessMarkup)).toEqual(kept(harmlessMarkup));
    });
  });
});

describe("the comparison notices", () => {
  const lastScene = ({ scenes }: Playback) => scenes[steps.length - 1];

  test("a lost mutation, in the warnings and the elements", async () => {
    const firstAddition = recording.events.findIndex(
      ({ type, data }) =>
        type === EventType.IncrementalSnapshot && data.source === IncrementalSource.Mutation && data.adds.length > 0,
    );
    const damaged = await play(browser, recording.events.toSpliced(firstAddition, 1), recording.stepOffsetsMs);

    expect(damaged.warnings).not.toEqual([]);
    expect(treeOf(lastScene(damaged))).not.toEqual(treeOf(lastScene(original)));
  });

  test("a mask that is one character short, in the layout", async () => {
    const shortMask = "*".repeat(served.iban.length - 1);
    const events = JSON.parse(JSON.stringify(recording.events).replace(served.iban, shortMask));
    const [before, after] = [original, await play(browser, events, recording.stepOffsetsMs)].map(lastScene);

    expect(treeOf(after)).toEqual(treeOf(before));
    expect(layoutOf(after, before)).not.toEqual(layoutOf(before, after));
  });
});
