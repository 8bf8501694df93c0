import type { PageAsset } from "@playhead/player";
import { call } from "./client";

const MOST_AT_ONCE = 100;

export async function loadAssets(recordingId: string, urls: string[]): Promise<PageAsset[]> {
  const [assets, wanted]: [PageAsset[], string[]] = [[], [...urls]];
  while (wanted.length > 0) {
    const answer = await call("recordings.assets", { recordingId, urls: wanted.splice(0, MOST_AT_ONCE) });
    assets.push(...answer.items);
    wanted.push(...answer.remainingUrls);
  }
  return assets;
}
