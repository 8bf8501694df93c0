import "./ExtensionPage.css";
import zipUrl from "@playhead/extension/zip?url";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton, useTitle } from "../ui";

export function ExtensionPage(): ReactNode {
  useTitle("Chrome extension");
  return (
    <div className="page extension-page">
      <h1>Chrome extension</h1>
      <p className="muted">
        It records a tab's video, DOM, console and network. Nothing leaves the browser until you have reviewed it and
        pressed Send. It needs Chrome 140 or later.
      </p>
      <ol className="card">
        <li>
          <p>Download it, and unpack it into a folder that you will keep.</p>
          <a className="button primary" href={zipUrl} download="playhead-extension.zip">
            <Download />
            Download the extension
          </a>
        </li>
        <li>
          Open <code>chrome://extensions</code>, turn on <strong>Developer mode</strong>, press{" "}
          <strong>Load unpacked</strong> and choose that folder.
        </li>
        <li>
          Get a key with the role <strong>uploader</strong>. An administrator makes one under Settings, Keys.
        </li>
        <li>
          <p>
            Press the extension's button, then <strong>Set up</strong>. Enter the key, and the address{" "}
            <code>{location.origin}</code>.
          </p>
          <CopyButton text={location.origin}>Copy the address</CopyButton>
        </li>
        <li>
          On the page with the problem, press <strong>Record video + session</strong>.
        </li>
      </ol>
      <p className="muted">To update it, unpack the new download over the folder and press Reload in Chrome.</p>
    </div>
  );
}
