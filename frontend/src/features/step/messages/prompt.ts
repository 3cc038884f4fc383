import type { Message, Part } from "../../../api/types";
import { asText, without } from "../../../ui/payload/json";

const LINE_LENGTH = 100;
/** What a message's role and margins take, in lines. */
const MESSAGE_OVERHEAD = 2;
const MEDIA_LINES = 12;
const OPEN_LINES = 12;
const RECENT_MESSAGES = { fewest: 2, most: 4 };

export interface PromptLayout {
  /** The positions of the messages that start open. The others start as one line. */
  open: Set<number>;
  /** The older history, which starts as a single row. */
  tucked: { from: number; to: number };
}

/** Keeps a prompt of any length to about half a screen, so that its newest message and the output stay in view. */
export function layOutPrompt(messages: Message[]): PromptLayout {
  const from = messages[0]?.role === "system" ? 1 : 0;
  // What is new to this call starts with the model's last answer.
  const news = messages.length - messages.findLastIndex(({ role }) => role === "assistant");
  const recent = Math.min(Math.max(news, RECENT_MESSAGES.fewest), RECENT_MESSAGES.most);
  // A row that stood for one message would save no room.
  const to = messages.length - recent - from > 1 ? messages.length - recent : from;

  const open = new Set<number>();
  let lines = 0;
  for (const [at, message] of [...messages.entries()].reverse()) {
    if (at >= from && at < to) continue;
    lines += linesOf(message);
    if (lines > OPEN_LINES && open.size > 0) break;
    open.add(at);
  }
  return { open, tucked: { from, to } };
}

function linesOf({ parts }: Message): number {
  const linesOfPart = (part: Part) => {
    if (part.type === "blob") return MEDIA_LINES;
    const lines = textOf(part).split("\n", OPEN_LINES);
    return lines.reduce((sum, line) => sum + Math.ceil((line.length || 1) / LINE_LENGTH), 0);
  };
  return parts.reduce((sum, part) => sum + linesOfPart(part), MESSAGE_OVERHEAD);
}

function textOf(part: Part): string {
  switch (part.type) {
    case "text":
    case "reasoning":
      return asText(part.content);
    case "tool_call":
      return `${asText(part.name)} ${asText(part.arguments)}`;
    case "tool_call_response":
      return asText(part.response);
    case "blob":
    case "uri":
      return `[${asText(part.modality ?? "file")}]`;
    default:
      return asText(without(part, "type"));
  }
}

export function previewOf({ parts }: Message): string {
  const start = (text: string) => text.slice(0, 3 * LINE_LENGTH);
  return start(parts.map((part) => start(textOf(part))).join(" ")).replace(/\s+/g, " ");
}

/** A tool's result carries only the id of its call. This finds the tool's name by that id. */
export function toolNames(messages: Message[]): Map<unknown, string> {
  const calls = messages.flatMap(({ parts }) => parts).filter(({ type, id }) => type === "tool_call" && id != null);
  return new Map(calls.map(({ id, name }) => [id, asText(name)]));
}

/** Whether the provider ended the answer at a limit or a filter. Each has its own words for that. */
export function wasCutShort(finishReason: string): boolean {
  return /length|max_(output_)?tokens|filter|safety/i.test(finishReason);
}
