import { Bot, Brain, type LucideIcon, Search, Settings2, User, Wrench } from "lucide-react";
import type { CSSProperties } from "react";
import type { Source } from "../../api/inspection";

export const SOURCES: Record<Source, { label: string; Icon: LucideIcon; colour: string }> = {
  system: { label: "System", Icon: Settings2, colour: "var(--kind-other)" },
  user: { label: "User", Icon: User, colour: "var(--kind-decision)" },
  assistant: { label: "Assistant", Icon: Bot, colour: "var(--kind-model)" },
  tool: { label: "Tool", Icon: Wrench, colour: "var(--kind-tool)" },
  retrieval: { label: "Retrieval", Icon: Search, colour: "var(--kind-retrieval)" },
  memory: { label: "Memory", Icon: Brain, colour: "var(--kind-memory)" },
};

export function tinted(source: Source): CSSProperties {
  return { "--source": SOURCES[source].colour } as CSSProperties;
}
