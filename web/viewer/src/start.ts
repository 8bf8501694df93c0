// The first script, kept free of libraries: the server reads a recording while the browser loads the app.

import { readAhead } from "./api/readAhead";
import { startSession } from "./api/session";
import { SHARE_PATH } from "./shell/sections";
import { applyTheme, savedTheme } from "./shell/theme";

applyTheme(savedTheme());
readAhead();
startSession({ needed: location.pathname !== SHARE_PATH });

import("./main").catch(() => {
  document.body.textContent = "Playhead's code could not be loaded. Check your connection, and load the page again.";
});
