import "@playhead/player/theme.css";
import "./ui/page.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { queryClient } from "./api/queryClient";
import { App } from "./shell/App";
import { startAtTop } from "./shell/arrival";

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Router aroundNav={startAtTop}>
      <App />
    </Router>
  </QueryClientProvider>,
);
