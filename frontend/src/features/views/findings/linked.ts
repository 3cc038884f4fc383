import type { Finding } from "../../../api/findings";
import { formatCost, plural } from "../../../ui/format";
import type { Outline, Step } from "../../replay/outline";

export interface LinkedFinding {
  key: string;
  finding: Finding;
  /** In replay order. */
  steps: Step[];
}

/** A key stays the same while a running conversation adds steps to a finding, or findings before it. */
export function withKeys(findings: Finding[]): Omit<LinkedFinding, "steps">[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const name = `${finding.code} ${finding.event_ids[0]}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { key: `${name} ${seen.get(name)}`, finding };
  });
}

export function linkFindings(findings: Finding[], { stepOf }: Outline): LinkedFinding[] {
  return withKeys(findings).map((keyed) => {
    const steps = new Set(keyed.finding.event_ids.flatMap((id) => stepOf.get(id) ?? []));
    return { ...keyed, steps: [...steps].sort((a, b) => a.index - b.index) };
  });
}

/** At most `size` steps: the first, or else those round the current one. */
export function windowOf(steps: Step[], size: number, current: Step | undefined): Step[] {
  const at = current ? steps.indexOf(current) : -1;
  const start = Math.max(0, Math.min(Math.floor(at / size) * size, steps.length - size));
  return steps.slice(start, start + size);
}

export function describeCost({ tokens, cost_usd }: Finding): string {
  return [tokens !== null && plural(tokens, "token"), cost_usd !== null && formatCost(cost_usd)]
    .filter(Boolean)
    .join(" · ");
}
