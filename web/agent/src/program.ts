import { version } from "../package.json";

/** How this program names itself over MCP. */
export const PROGRAM = { name: "playhead-agent", version };
