import type { Conversation } from "../api/types";
import { formatCost, plural } from "./format";

/** A total that leaves out some model calls is marked with a plus. */
export function Cost({ of }: { of: Pick<Conversation, "cost_usd" | "unpriced_calls"> }) {
  const { cost_usd, unpriced_calls } = of;
  if (unpriced_calls === 0) return formatCost(cost_usd);
  const note = `${plural(unpriced_calls, "model call")} could not be priced`;
  return (
    <span title={note}>
      {formatCost(cost_usd)}
      {cost_usd !== null && "+"}
      <span className="for-screen-readers"> ({note})</span>
    </span>
  );
}
