import { useEffect, useState } from "react";
import type { Draft } from "./draft";

const drafts = new Map<string, Draft>();

function warnOfLoss(event: BeforeUnloadEvent) {
  if (drafts.size > 0) event.preventDefault();
}

/** Kept outside the page, so that a look at a replay or a session that ends loses no typing. */
export function useDraft(projectId: string) {
  const [draft, setDraft] = useState(drafts.get(projectId));
  // It outlives the page, as the drafts do. Adding it again does nothing.
  useEffect(() => window.addEventListener("beforeunload", warnOfLoss), []);

  function edit(change: Draft) {
    drafts.set(projectId, { ...drafts.get(projectId), ...change });
    setDraft(drafts.get(projectId));
  }

  /** Does nothing if more has been typed since `settled`. */
  function drop(settled: Draft | undefined) {
    if (drafts.get(projectId) === settled) drafts.delete(projectId);
    setDraft(drafts.get(projectId));
  }

  return { draft, edit, drop };
}
