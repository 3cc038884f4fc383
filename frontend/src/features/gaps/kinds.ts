import type { Gap } from "../../api/types";

/** Payloads that were recorded and are gone, which is nothing that a sender could mend. */
export function isLoss({ code }: Gap): boolean {
  return code === "not_selected" || code === "damaged";
}

export function isRedaction({ code }: Gap): boolean {
  return code === "redacted";
}

/** Something that was never sent, or not whole. Only these are warned of as gaps. */
export function isOmission(gap: Gap): boolean {
  return !isLoss(gap) && !isRedaction(gap);
}
