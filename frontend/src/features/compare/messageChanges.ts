import { diffArrays } from "diff";
import type { Message } from "../../api/types";
import { isSame } from "../../ui/diff/valueChanges";
import { without } from "../../ui/payload/json";

const TIME_LIMIT_MS = 100;
const ROLES_LOOKED_AHEAD = 4;

export type Numbered = Message & { number: number };

export type MessageChange =
  | { type: "kept"; messages: Numbered[] }
  | { type: "removed" | "added"; message: Numbered }
  | { type: "changed"; before: Numbered; after: Numbered };

/** Equal messages anchor the rest, which pair by role. Tool calls' ids differ on every run, and are left out. */
export function messageChanges(before: Message[], after: Message[]): MessageChange[] {
  const [old, now] = [comparable(before), comparable(after)];
  const runs = diffArrays(old, now, { comparator: isEqual, timeout: TIME_LIMIT_MS }) ?? [];
  const changes: MessageChange[] = [];
  let [from, to, untilFrom, untilTo] = [0, 0, 0, 0];

  function pairUp() {
    while (from < untilFrom || to < untilTo) {
      const [x, y] = [from < untilFrom ? old[from] : undefined, to < untilTo ? now[to] : undefined];
      const ahead = now.slice(to, Math.min(untilTo, to + ROLES_LOOKED_AHEAD));
      if (x && y && x.role === y.role) {
        addPair(changes, x, y);
        from++;
        to++;
      } else if (x && !ahead.some(({ role }) => role === x.role)) {
        changes.push({ type: "removed", message: x });
        from++;
      } else if (y) {
        changes.push({ type: "added", message: y });
        to++;
      }
    }
  }

  for (const { added, removed, count } of runs) {
    if (!added && !removed) pairUp();
    if (!added) untilFrom += count;
    if (!removed) untilTo += count;
  }
  [untilFrom, untilTo] = [old.length, now.length];
  pairUp();
  return changes;
}

function addPair(changes: MessageChange[], before: Numbered, after: Numbered): void {
  const last = changes.at(-1);
  if (!isEqual(before, after)) changes.push({ type: "changed", before, after });
  else if (last?.type === "kept") last.messages.push(after);
  else changes.push({ type: "kept", messages: [after] });
}

function isEqual(x: Message, y: Message): boolean {
  return x.role === y.role && x.name === y.name && x.finish_reason === y.finish_reason && isSame(x.parts, y.parts);
}

function comparable(messages: Message[]): Numbered[] {
  return messages.map((message, at) => ({
    ...message,
    parts: message.parts.map((part) => without(part, "id") ?? {}),
    number: at + 1,
  }));
}
