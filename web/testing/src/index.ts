export { chromiumFlags, findChromium, launchChromium, loopbackOnly } from "./chromium";
export { isolatedEnv, playhead, playheadBinary, withFolder } from "./commands";
export { withFirefox } from "./firefox";
export { Api, type Stored } from "./api";
export { type Server, startServer } from "./server";
export { VisitorTab } from "./visitor";
export { pageEvents, recordingOf } from "./recordings";
export { coloursIn, coloursOf, framesOf, type Place, sequenceOf, shadesOf } from "./pictures";
