import { useState } from "react";
import { remember } from "./preferences";

export type Theme = "system" | "light" | "dark";

/** The root element holds the theme. beforePaint.js puts it there. */
export function useTheme(): [string, (theme: Theme) => void] {
  const root = document.documentElement;
  const [theme, setTheme] = useState(root.dataset.theme ?? "system");
  function choose(chosen: Theme) {
    root.dataset.theme = chosen;
    remember("theme", chosen);
    setTheme(chosen);
  }
  return [theme, choose];
}
