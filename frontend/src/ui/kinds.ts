import {
  Bot,
  Box,
  Brain,
  Eraser,
  type LucideIcon,
  PenLine,
  Search,
  ShieldCheck,
  Sparkles,
  Split,
  Waypoints,
  Wrench,
} from "lucide-react";
import type { Kind } from "../api/types";

interface KindLook {
  label: string;
  Icon: LucideIcon;
  colour: string;
}

const LOOKS: Record<Kind, KindLook> = {
  "agent.run": { label: "Agent run", Icon: Bot, colour: "var(--kind-agent)" },
  "llm.call": { label: "Model call", Icon: Sparkles, colour: "var(--kind-model)" },
  "tool.call": { label: "Tool call", Icon: Wrench, colour: "var(--kind-tool)" },
  "query.execute": { label: "Retrieval", Icon: Search, colour: "var(--kind-retrieval)" },
  "memory.read": { label: "Memory read", Icon: Brain, colour: "var(--kind-memory)" },
  "memory.write": { label: "Memory write", Icon: PenLine, colour: "var(--kind-memory)" },
  "memory.delete": { label: "Memory delete", Icon: Eraser, colour: "var(--kind-memory)" },
  "policy.check": { label: "Policy check", Icon: ShieldCheck, colour: "var(--kind-policy)" },
  decision: { label: "Decision", Icon: Split, colour: "var(--kind-decision)" },
  embedding: { label: "Embedding", Icon: Waypoints, colour: "var(--kind-embedding)" },
  span: { label: "Other", Icon: Box, colour: "var(--kind-other)" },
};

export const KINDS = Object.keys(LOOKS) as Kind[];

/** The API may gain kinds that this build has not heard of. */
export function lookOf(kind: Kind): KindLook {
  return LOOKS[kind] ?? LOOKS.span;
}
