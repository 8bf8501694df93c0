// Runs among the page's own scripts, as rrweb must see their calls. It has no way to the extension but the channel.

import { type PageOptions, recordPage } from "@playhead/capture/page";
import type { RecorderCommand } from "../messages";
import { answerWithBoxes } from "./boxes";

export function run(options: PageOptions, channel: string): void {
  const [dispatch, Custom] = [dispatchEvent.bind(window), CustomEvent];
  const recorder = recordPage(options, (detail, isUrgent) => {
    dispatch(new Custom(channel, { detail }));
    if (isUrgent) dispatch(new Custom(`${channel}:flush`));
  });
  addEventListener(`${channel}:command`, (event) => recorder[(event as CustomEvent<RecorderCommand>).detail]());
  answerWithBoxes(channel, recorder.boxes, (name, detail) => dispatch(new Custom(name, { detail })));
}
