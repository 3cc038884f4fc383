import { useQueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { sessionQuery } from "../../api/session";

// In memory only: the browser's storage would keep a draft on disk in the clear.
const drafts = new Map<string, string>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function warnOfLoss(event: BeforeUnloadEvent) {
  event.preventDefault();
}

function store(key: string, text: string | undefined) {
  if (text === undefined) drafts.delete(key);
  else drafts.set(key, text);
  if ([...drafts.values()].some((draft) => draft.trim())) window.addEventListener("beforeunload", warnOfLoss);
  else window.removeEventListener("beforeunload", warnOfLoss);
  for (const listener of listeners) listener();
}

/** Unsaved text that outlives its form, and an expired session. Undefined is no draft. */
export function useDraft(name: string): [string | undefined, (text?: string) => void] {
  const key = `${useQueryClient().getQueryData(sessionQuery.queryKey)?.email} ${name}`;
  return [useSyncExternalStore(subscribe, () => drafts.get(key)), (text) => store(key, text)];
}
