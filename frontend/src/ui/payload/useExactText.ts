import { useSyncExternalStore } from "react";
import { recall, remember } from "../preferences";

const listeners = new Set<() => void>();
let isExact = recall("text") === "exact";

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function setExactText(wanted: boolean): void {
  isExact = wanted;
  remember("text", wanted ? "exact" : "markdown");
  for (const listener of listeners) listener();
}

/** Whether the member would rather read messages as they were written than as Markdown. */
export function useExactText(): boolean {
  return useSyncExternalStore(subscribe, () => isExact);
}
