import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./ui/styles/tokens.css";
import "./ui/styles/base.css";
import "./ui/styles/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { App } from "./App";
import { holdRequests } from "./api/client";
import { queryClient } from "./api/queryClient";
import { preloadReplay } from "./features/replay/preload";
import { nextPaint } from "./ui/nextPaint";

const PATIENCE_MS = 100;

function draw() {
  const root = createRoot(document.getElementById("app") as HTMLElement);
  flushSync(() =>
    root.render(
      <StrictMode>
        <QueryClientProvider client={queryClient}>
          {/* The address holds the selected step. As a transition it would lag, and quick key presses would be lost. */}
          <BrowserRouter useTransitions={false}>
            <App />
          </BrowserRouter>
        </QueryClientProvider>
      </StrictMode>,
    ),
  );
}

async function start() {
  // Drawing a replay once, whole, is quicker than drawing it as each answer comes. A slow answer is not waited for.
  const patience = new Promise<false>((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const isWhole = await Promise.race([preloadReplay(location), patience]);
  // Tags, notes and the like would compete with the first paint, above all with a server on the same machine.
  if (isWhole) holdRequests(nextPaint());
  draw();
}

void start();
