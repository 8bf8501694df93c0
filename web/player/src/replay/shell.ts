import rrwebStyles from "@rrweb/replay/dist/style.css?inline";
import { BLOCKED_ATTRIBUTE } from "./assets/elements";

const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The document that holds rrweb's own frame, which has no address and so inherits this policy. */
export const SHELL = `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>Replay</title>
<style>
${rrwebStyles}
html { overflow: hidden }
body { margin: 0 }
iframe { display: block; border: 0; background: white }
.replayer-mouse:not([style]) { display: none }
</style>
<body>`;

/** For the replayed page. */
export const PAGE_RULES = [
  // Where the recorded browser scrolled to keep content in place, the recording has that scroll.
  "* { scroll-behavior: auto !important; overflow-anchor: none !important }",
  // Where scripts are off, every video gets controls, which darken its poster.
  "video:not([controls])::-webkit-media-controls { display: none !important }",
  // A masked list has no chosen option, and would show its first as if that were the one.
  'select[value^="*"]:not([multiple], [size]) { color: transparent !important }',
  `[${BLOCKED_ATTRIBUTE}]:is(img, video, input, canvas, iframe) {
    background: repeating-linear-gradient(135deg, #8883 0 6px, #8881 6px 12px) !important;
  }`,
];
