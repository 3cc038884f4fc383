import { useEffect } from "react";

/** Titles end up in the browser's history and its sync service, so never pass recorded text. */
export function useTitle(...parts: string[]): void {
  const title = [...parts, "Playhead"].join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
}
