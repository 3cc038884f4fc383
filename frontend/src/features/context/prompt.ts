import type { ContextSection, ContextWindow, Source } from "../../api/inspection";
import { plural } from "../../ui/format";

/** A section of this call, or one that was removed from the previous call. */
export type Passage = Omit<ContextSection, "change"> & { change: ContextSection["change"] | "removed" };

export interface PromptMessage {
  /** Its place in the prompt, from 0. */
  index: number;
  role: Passage["role"];
  sections: [Passage, ...Passage[]];
}

export function intoMessages(sections: Passage[]): PromptMessage[] {
  const messages: PromptMessage[] = [];
  for (const section of sections) {
    const last = messages.at(-1);
    if (last?.index === section.message) last.sections.push(section);
    else messages.push({ index: section.message, role: section.role, sections: [section] });
  }
  return messages;
}

export function removalsOf({ removed }: ContextWindow): PromptMessage[] {
  return intoMessages(removed.map((section) => ({ ...section, change: "removed", previous_text: null })));
}

export const tokensOf = (sections: { tokens: number }[]) => sections.reduce((sum, { tokens }) => sum + tokens, 0);

export const isTouched = ({ sections }: PromptMessage) => sections.some(({ change }) => change !== "kept");

export const holds = ({ sections }: PromptMessage, wanted: Source) => sections.some(({ source }) => source === wanted);

/** A message is added only if all of it is. */
export function changeOf({ sections }: PromptMessage): Passage["change"] {
  const { change } = sections[0];
  return sections.every((section) => section.change === change) ? change : "changed";
}

/** Whether a section has an origin of its own, apart from the message that holds it. */
export function isSetOff(section: Passage, { sections }: PromptMessage): boolean {
  return section.source !== section.role || (sections.length > 1 && (section.event_id ?? section.label) !== null);
}

/** Parts the few line ends at each edge of a text from the rest. */
export function splitEdges(text: string): [before: string, words: string, after: string] {
  const before = /^\n{0,4}/.exec(text)?.[0] ?? "";
  const after = /\n*$/.exec(text.slice(before.length).slice(-4))?.[0] ?? "";
  return [before, text.slice(before.length, text.length - after.length), after];
}

/** As "2 sections added, 1 section removed". Text that only joins other sections is not counted, unless nothing else changed. */
export function summarise({ sections, removed, tool_definitions }: ContextWindow): string {
  const tally = (counts: (section: { text: string }) => boolean) =>
    Object.entries({
      added: sections.filter(({ change }) => change === "added"),
      changed: sections.filter(({ change }) => change === "changed"),
      removed,
    }).flatMap(([change, list]) => {
      const counted = list.filter(counts);
      if (counted.length === 0) return [];
      const size = change === "changed" ? "" : ` (~${plural(tokensOf(counted), "token")})`;
      return `${plural(counted.length, "section")} ${change}${size}`;
    });
  const substantial = tally(({ text }) => /\S/.test(text));
  const tools = tool_definitions && tool_definitions.change !== "kept" ? [`tools ${tool_definitions.change}`] : [];
  return [...(substantial.length > 0 ? substantial : tally(() => true)), ...tools].join(", ");
}

/** The whole prompt for the clipboard: each message under its role, with its parts one below the other. */
export function wholeText({ sections, tool_definitions }: ContextWindow): string {
  const messages = intoMessages(sections).map(
    ({ role, sections }) =>
      `[${role}]${sections.map(({ text, part }, at) => (part === sections[at - 1]?.part ? text : `\n${text}`)).join("")}`,
  );
  return [...(tool_definitions ? [`[tool definitions]\n${tool_definitions.text}`] : []), ...messages].join("\n\n");
}

export function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}
