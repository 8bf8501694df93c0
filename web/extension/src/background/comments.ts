import { explain, messageOf } from "../errors";
import type { Anchor, FromExtension } from "../messages";
import { saveStill } from "../storage/captures";
import { dataUrlOf } from "../blobs";
import type { ActiveCapture } from "./capture";
import { screenshotOf } from "./screenshot";

const MAX_COMMENTS = 20;

/** Screenshot comments: the capture stands still from the right-click until the editor has gone. */
export class Comments {
  /** Why the last right-click opened no editor. */
  refusal: string | undefined;

  constructor(private readonly capture: ActiveCapture) {}

  open(anchor: Anchor): Promise<void> {
    const { capture } = this;
    return capture.inTurn(async () => {
      if (capture.tab.openComment) return;
      this.refusal = capture.tab.comments >= MAX_COMMENTS ? `A capture takes ${MAX_COMMENTS} comments.` : undefined;
      if (this.refusal) return;
      const hasPaused = !capture.session.isPaused;
      await capture.halt();
      try {
        await capture.page.show("nothing");
        const screenshot = await screenshotOf(capture.tabId, capture.page, anchor.viewport);
        capture.tab.openComment = { ...screenshot, anchor, hasPaused };
        await capture.save();
        await capture.page.show("editor");
      } catch (error) {
        this.refusal = `No comment could be opened: ${messageOf(error)}.`;
        await this.close(hasPaused);
      }
    });
  }

  async read(): ReturnType<FromExtension["readComment"]> {
    const { image, anchor } = this.current();
    return { imageUrl: await dataUrlOf(image), point: anchor.screenshotPoint };
  }

  save(body: string): Promise<void> {
    const { capture } = this;
    return capture.inTurn(async () => {
      const { image, boxes, anchor, hasPaused } = this.current();
      const { annotationId, atMs } = capture.session.annotate({ body, anchor: { ...anchor } });
      const still = { id: annotationId, atMs, image, boxes, comment: { body, point: anchor.screenshotPoint } };
      await saveStill(capture.session.state.id, still).catch(explain("The comment was not saved"));
      capture.tab.comments += 1;
      await this.close(hasPaused);
    });
  }

  /** An `interruption` says why, if it was not the user's choice. */
  cancel(interruption?: string): Promise<void> {
    const { capture } = this;
    return capture.inTurn(async () => {
      if (!capture.tab.openComment) return;
      if (interruption)
        capture.session.cover("annotations", "partial", `An unfinished comment was lost: ${interruption}.`);
      await this.close(capture.tab.openComment.hasPaused);
    });
  }

  private current(): NonNullable<ActiveCapture["tab"]["openComment"]> {
    if (!this.capture.tab.openComment) throw new Error("The comment has been closed.");
    return this.capture.tab.openComment;
  }

  private async close(hasPaused: boolean): Promise<void> {
    const { capture } = this;
    capture.tab.openComment = undefined;
    // After a navigation there is no editor to remove.
    await capture.page.show("dock").catch(() => {});
    if (hasPaused) await capture.goOn();
    await capture.save();
  }
}
