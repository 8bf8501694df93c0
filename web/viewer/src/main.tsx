import "@playhead/player/theme.css";
import "./ui/page.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queryClient";
import { startSession } from "./api/session";
import { App, SHARE_PATH } from "./shell/App";
import { applyTheme, savedTheme } from "./shell/theme";

applyTheme(savedTheme());
// Before React starts, since every other request waits for its answer.
startSession({ needed: location.pathname !== SHARE_PATH });

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
