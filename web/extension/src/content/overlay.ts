// The dock and the editor are frames of the extension's origin, so the page can neither read nor press them.

import type { ToPage } from "../messages";
import { HOST_TAG } from "./host";
import { afterPaint } from "./paint";

type Shown = Parameters<ToPage["show"]>[0];

const CORNERS = ["auto auto 16px 16px", "16px auto auto 16px", "16px 16px auto auto", "auto 16px 16px auto"];
const STYLES = `
  :host { all: initial !important; display: contents !important }
  iframe, dialog { padding: 0; border: 0; border-radius: 10px; color-scheme: normal }
  dialog, .dock { margin: 0; box-shadow: 0 0 0 1px #8884, 0 8px 28px #0004 }
  dialog { margin: auto; overflow: hidden }
  dialog::backdrop { background: #0006 }
  dialog iframe { display: block; width: min(480px, 90vw); height: min(460px, 85vh) }
  .dock { position: fixed; z-index: 2147483647; width: min(400px, 100vw - 32px); height: 88px }
  @media print { .dock { display: none } }`;

function frameOf(page: string, title: string): HTMLIFrameElement {
  return Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL(page), title });
}

export class Overlay {
  private readonly host = document.createElement(HOST_TAG);
  private readonly dock = frameOf("dock.html", "Playhead recording");
  private readonly editor = document.createElement("dialog");
  private shown: Shown = "dock";

  constructor(corner: number, signal: AbortSignal, onDismiss: () => void) {
    const [root, styles] = [this.host.attachShadow({ mode: "closed" }), new CSSStyleSheet()];
    styles.replaceSync(STYLES);
    root.adoptedStyleSheets = [styles];
    root.append(this.dock, this.editor);
    this.dock.className = "dock";
    this.placeDock(corner);
    this.editor.addEventListener("cancel", (event) => {
      event.preventDefault();
      onDismiss();
    });

    // A framework that renders the whole document removes what it does not know.
    const keeper = new MutationObserver(() => this.host.isConnected || document.documentElement.append(this.host));
    const mount = (): void => {
      document.documentElement.append(this.host);
      keeper.observe(document.documentElement, { childList: true });
    };
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", mount, { signal });
    else mount();
    addEventListener("pagehide", (event) => event.isTrusted && void this.show("dock"), { signal });
    signal.addEventListener("abort", () => {
      keeper.disconnect();
      this.host.remove();
    });
  }

  get showsDock(): boolean {
    return this.shown === "dock";
  }

  placeDock(corner: number): void {
    this.dock.style.inset = CORNERS[corner % CORNERS.length] ?? "";
  }

  async show(shown: Shown): Promise<void> {
    this.shown = shown;
    this.dock.style.visibility = shown === "dock" ? "visible" : "hidden";
    this.editor.close();
    this.editor.replaceChildren();
    if (shown === "editor") {
      const frame = this.editor.appendChild(frameOf("comment.html", "Screenshot comment"));
      this.editor.showModal();
      frame.addEventListener("load", () => frame.focus());
    }
    await afterPaint();
  }
}
