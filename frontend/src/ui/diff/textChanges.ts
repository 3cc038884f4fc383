import { diffLines, diffWordsWithSpace } from "diff";
import { wholeCharacter } from "../payload/pieces";

export interface Run {
  type: "kept" | "added" | "removed";
  text: string;
}

const TIME_LIMIT_MS = 40;
/** Splitting into words or lines is outside the time limit, so it has limits of its own. */
const LONGEST = { byWords: 60_000, byLines: 2_000_000 };
const BLOCK = 4096;
const WORD = /[\p{L}\p{N}]/u;
export const LONGEST_WORD = 40;

/**
 * What turns one text into the other: by words, else by lines, else as one replacement if those take too long.
 * The kept and removed runs always add up to `before`, and the kept and added ones to `after`.
 */
export function textChanges(before: string, after: string): { runs: Run[]; isCoarse: boolean } {
  if (before === after) return { runs: before ? [{ type: "kept", text: before }] : [], isCoarse: false };
  const start = sharedStart(before, after);
  const end = sharedEnd(before.slice(start), after.slice(start));
  const [old, now] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const whole: Run[] = [
    { type: "removed", text: old },
    { type: "added", text: now },
  ];
  const fine = old && now ? compare(diffWordsWithSpace, old, now, LONGEST.byWords) : whole;
  const middle = fine ?? compare(diffLines, old, now, LONGEST.byLines) ?? whole;
  const runs: Run[] = [
    { type: "kept", text: before.slice(0, start) },
    ...middle,
    { type: "kept", text: before.slice(before.length - end) },
  ];
  return { runs: intoPhrases(runs.filter(({ text }) => text)), isCoarse: !fine };
}

function compare(diff: typeof diffWordsWithSpace, before: string, after: string, longest: number): Run[] | undefined {
  if (before.length + after.length > longest) return undefined;
  return diff(before, after, { timeout: TIME_LIMIT_MS })?.map(({ added, removed, value }) => ({
    type: added ? "added" : removed ? "removed" : "kept",
    text: value,
  }));
}

function sharedStart(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let at = 0;
  while (at + BLOCK <= most && a.slice(at, at + BLOCK) === b.slice(at, at + BLOCK)) at += BLOCK;
  while (at < most && a[at] === b[at]) at++;
  const isInWord = WORD.test(a.charAt(at)) || WORD.test(b.charAt(at));
  for (let back = 0; isInWord && back < LONGEST_WORD && WORD.test(a.charAt(at - 1)); back++) at--;
  return wholeCharacter(a, at);
}

function sharedEnd(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[a.length - 1 - length] === b[b.length - 1 - length]) length++;
  const isInWord = [a, b].some((text) => WORD.test(text.charAt(text.length - 1 - length)));
  for (let on = 0; isInWord && on < LONGEST_WORD && WORD.test(a.charAt(a.length - length)); on++) length--;
  const at = a.length - length;
  return length > 0 && wholeCharacter(a, at) < at ? length - 1 : length;
}

/** Changes with only a space between them read better as one phrase removed and one added. */
function intoPhrases(runs: Run[]): Run[] {
  const phrases: Run[] = [];
  let [removed, added] = ["", ""];
  const endChange = () => {
    if (removed) phrases.push({ type: "removed", text: removed });
    if (added) phrases.push({ type: "added", text: added });
    [removed, added] = ["", ""];
  };
  for (const [at, { type, text }] of runs.entries()) {
    const isBridge = text === " " && removed && added && (runs[at + 1]?.type ?? "kept") !== "kept";
    if (type === "kept" && !isBridge) {
      endChange();
      const last = phrases.at(-1);
      if (last?.type === "kept") last.text += text;
      else phrases.push({ type, text });
      continue;
    }
    if (type !== "added") removed += text;
    if (type !== "removed") added += text;
  }
  endChange();
  return phrases;
}
