import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./ui/styles/tokens.css";
import "./ui/styles/base.css";
import "./ui/styles/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { App } from "./App";
import { queryClient } from "./api/queryClient";
import { preloadReplay } from "./features/replay/preload";

const PATIENCE_MS = 100;

function draw() {
  createRoot(document.getElementById("app") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        {/* The address holds the selected step. As a transition it would lag, and quick key presses would be lost. */}
        <BrowserRouter useTransitions={false}>
          <App />
        </BrowserRouter>
      </QueryClientProvider>
    </StrictMode>,
  );
}

// Drawing a replay once, whole, is quicker than drawing it as each answer comes. A slow answer is not waited for.
void Promise.race([preloadReplay(location), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]).then(draw);
