import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import { useRested } from "../../ui/useRested";
import { useProject } from "../shell/useProject";

const SETTLE_MS = 1000;

/** Whether to read payloads that nobody has asked for. That waits until the page has opened, so as not to compete with it. */
export function useSettled(conversation: Conversation): boolean {
  const { project } = useProject();
  const settledId = useRested(conversation.id, SETTLE_MS, null);
  return settledId === conversation.id && may("read_payloads", project);
}
