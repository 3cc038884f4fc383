import type { Peers } from "../../api/peers";
import { paths } from "../../paths";
import { rangeSearch } from "../range/address";

/** The peers' window of the dashboard, filtered to their operation, with their incident selected. */
export function dashboardLink(projectId: string, peers: Peers): string {
  const { kind, name, model, incident } = peers;
  const search = new URLSearchParams(rangeSearch(peers.from, peers.to));
  const operation = { kind, name, ...(model !== null && { model }) };
  for (const [field, value] of Object.entries(operation)) search.set(field, value);
  if (incident) {
    const { from, to, min_duration_ms } = incident;
    const trouble = min_duration_ms === null ? { status: "error" } : { min_duration_ms };
    for (const [field, value] of Object.entries({ from, to, ...operation, ...trouble })) {
      search.set(`sel_${field}`, String(value));
    }
  }
  return `${paths.dashboard(projectId)}?${search}`;
}
