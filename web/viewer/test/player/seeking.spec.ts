import { expect, test } from "./fixtures";
import { FRAMED_COLOURS, FRAMED_MS, FRAMED_PLACES, FRAMED_STATES, framedRecording, framedState } from "./framed";
import { HIDDEN_MS, restlessRecording, restlessState, SETTLED_MS, SETTLED_STATE } from "./restless";

test("a moment is the same whether it is opened, played to or sought from either side", async ({
  page,
  player,
  open,
}) => {
  const expectSettled = (way: string) => expect.poll(() => page.evaluate(restlessState), way).toEqual(SETTLED_STATE);
  await open(restlessRecording(), { query: `t=${SETTLED_MS}` });
  await expectSettled("opened");

  await player.seek(HIDDEN_MS);
  await expect(player.replay.locator("#hidden")).toBeHidden();
  await player.seek(SETTLED_MS);
  await expectSettled("sought back, and then on");

  await player.seek(0);
  await expect(player.replay.locator("#added")).toHaveCount(0);
  await player.button("Play").click();
  await expectSettled("played");
  await player.button("Pause").click();
  await expectSettled("paused");
});

test("frames within frames are shown by playing and by seeking, and are in a saved frame", async ({
  page,
  player,
  open,
}) => {
  const shown = () => expect.poll(() => page.evaluate(framedState));
  await open(framedRecording());
  await expect(player.button("1 asset blocked")).toBeVisible();
  await player.button("Play").click();
  await shown().toEqual(FRAMED_STATES.changed);
  await player.button("Pause").click();

  for (const moment of ["navigated", "attached", "changed"] as const) {
    await player.seek(FRAMED_MS[moment]);
    await shown().toMatchObject(FRAMED_STATES[moment]);
    expect(await player.savedColours(...FRAMED_PLACES), moment).toEqual(FRAMED_COLOURS[moment]);
    await expect(player.button(/assets? blocked/)).toBeHidden();
  }
  await expect(player.screen).not.toContainText("could not be played");
});
