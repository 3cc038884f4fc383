import type { Peers } from "../../api/peers";
import { formatCount, formatDuration, plural } from "../../ui/format";

const VERDICTS = { usual: "Usual", isolated: "Isolated case", incident: "Part of an incident" };

/** Rounded down, so that 100% means all. */
const percent = (share: number) => `${Math.floor(share * 100 + 1e-9)}%`;

export function verdictOf({ verdict }: Peers): string {
  return verdict === "too_few" ? "Too few peers" : VERDICTS[verdict];
}

/** The most telling part is first, as a narrow pane cuts the rest. */
export function factsOf(peers: Peers, hasFailed: boolean): string[] {
  const { verdict, incident, share_quicker: quicker, count } = peers;
  const others = Math.max(count - 1, 0);
  if (verdict === "too_few") return [`${plural(others, "other step")} like it within a week`];
  const facts = [];
  if (hasFailed) facts.push(`${formatCount(Math.max(peers.error_count - 1, 0))} of ${plural(others, "peer")} failed`);
  else if (quicker !== null) {
    const rank = quicker >= 0.5 ? `Slower than ${percent(quicker)}` : `Quicker than ${percent(1 - quicker)}`;
    facts.push(`${rank} of ${plural(others, "peer")}`);
  }
  if (incident) {
    const [trouble, share] = [incident.metric === "errors" ? "failed" : "were slow", percent(incident.share)];
    facts.push(verdict === "incident" ? `${share} ${trouble} at the time` : `but ${share} ${trouble} at the time`);
  } else if (verdict === "isolated") facts.push("no incident at the time");
  if (peers.p50_ms !== null) facts.push(`p50 ${formatDuration(peers.p50_ms)}, p95 ${formatDuration(peers.p95_ms)}`);
  return facts;
}
