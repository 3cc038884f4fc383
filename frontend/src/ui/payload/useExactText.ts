import { useSyncExternalStore } from "react";

const STORED_AS = "playhead.text";
const listeners = new Set<() => void>();
let isExact = inStorage((storage) => storage.getItem(STORED_AS)) === "exact";

function inStorage<Result>(act: (storage: Storage) => Result): Result | null {
  try {
    return act(localStorage);
  } catch {
    return null;
  }
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function setExactText(wanted: boolean): void {
  isExact = wanted;
  inStorage((storage) => storage.setItem(STORED_AS, wanted ? "exact" : "markdown"));
  for (const listener of listeners) listener();
}

/** Whether the member would rather read messages as they were written than as Markdown. */
export function useExactText(): boolean {
  return useSyncExternalStore(subscribe, () => isExact);
}
