import type { Gap } from "../../api/types";

/** Payloads that were recorded and are gone, which is nothing that a sender could mend. */
export function isLoss({ code }: Gap): boolean {
  return code === "not_selected" || code === "damaged";
}
