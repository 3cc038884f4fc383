import { useQueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { sessionQuery } from "../../api/session";

// In memory only: the browser's storage would keep a draft on disk in the clear.
const drafts = new Map<string, unknown>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function warnOfLoss(event: BeforeUnloadEvent) {
  event.preventDefault();
}

function isWorthKeeping(draft: unknown): boolean {
  return typeof draft !== "string" || draft.trim() !== "";
}

function store(key: string, draft: unknown) {
  if (draft === undefined) drafts.delete(key);
  else drafts.set(key, draft);
  if ([...drafts.values()].some(isWorthKeeping)) window.addEventListener("beforeunload", warnOfLoss);
  else window.removeEventListener("beforeunload", warnOfLoss);
  for (const listener of listeners) listener();
}

/** A member's unsaved typing, which outlives its form and an expired session. Undefined is no draft. */
export function useDraft<Draft>(name: string) {
  const key = `${useQueryClient().getQueryData(sessionQuery.queryKey)?.email} ${name}`;
  const read = () => drafts.get(key) as Draft | undefined;
  return {
    draft: useSyncExternalStore(subscribe, read),
    setDraft: (draft: Draft) => store(key, draft),
    /** Does nothing if more has been typed since `settled`. */
    dropDraft: (settled = read()) => {
      if (read() === settled) store(key, undefined);
    },
  };
}
