import type { Size } from "@playhead/recording";
import { type ToFilm, workerClient } from "../messages";

export const film = workerClient<ToFilm>();

export async function openFilm(tabId: number, size: Size): Promise<void> {
  await closeFilm();
  const justification = "Encodes the video of the tab that is being recorded.";
  await chrome.offscreen.createDocument({ url: "film.html", reasons: ["USER_MEDIA"], justification });
  await film.openFilm({ streamId: await chrome.tabCapture.getMediaStreamId({ targetTabId: tabId }), size });

  const filmed = (await chrome.tabCapture.getCapturedTabs()).filter(({ status }) => status === "active");
  if (filmed.length !== 1 || filmed[0]?.tabId !== tabId) {
    throw new Error("Chrome did not confirm that the video is of this tab");
  }
}

export async function closeFilm(): Promise<void> {
  if (!(await chrome.offscreen.hasDocument())) return;
  // A failure to store the last frames has been reported by then.
  await film.closeFilm().catch(() => {});
  await chrome.offscreen.closeDocument();
}
