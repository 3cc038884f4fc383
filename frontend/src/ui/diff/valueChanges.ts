import { diffArrays } from "diff";
import { type Fields, formatJson, isFields } from "../payload/json";

export type Path = (string | number)[];

export type Change =
  | { type: "added" | "removed" | "kept"; path: Path; value: unknown }
  | { type: "changed"; path: Path; before: unknown; after: unknown };

const TIME_LIMIT_MS = 40;
const DEEPEST = 64;

/** Equal as JSON, whatever the order of their fields. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (!isFields(a) || !isFields(b)) return (a ?? null) === (b ?? null);
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length && names.every((name) => Object.hasOwn(b, name) && isSame(a[name], b[name]))
  );
}

/** Every part of two values, by path. A part that is the same in both is listed once, without what it holds. */
export function valueChanges(before: unknown, after: unknown): Change[] {
  const deadline = Date.now() + TIME_LIMIT_MS;

  function within(old: unknown, now: unknown, path: Path): Change[] {
    if (isSame(old, now)) return [{ type: "kept", path, value: now }];
    if (path.length < DEEPEST && isFields(old) && isFields(now)) return inFields(old, now, path);
    if (path.length < DEEPEST && Array.isArray(old) && Array.isArray(now)) return inItems(old, now, path);
    return [{ type: "changed", path, before: old, after: now }];
  }

  function inFields(old: Fields, now: Fields, path: Path): Change[] {
    return [...new Set([...Object.keys(old), ...Object.keys(now)])].flatMap((name): Change[] => {
      if (!Object.hasOwn(now, name)) return [{ type: "removed", path: [...path, name], value: old[name] }];
      if (!Object.hasOwn(old, name)) return [{ type: "added", path: [...path, name], value: now[name] }];
      return within(old[name], now[name], [...path, name]);
    });
  }

  function inItems(old: unknown[], now: unknown[], path: Path): Change[] {
    return alignItems(old, now, deadline).flatMap(([from, to]): Change[] => {
      if (to === null) return [{ type: "removed", path: [...path, from], value: old[from] }];
      if (from === null) return [{ type: "added", path: [...path, to], value: now[to] }];
      return within(old[from], now[to], [...path, to]);
    });
  }

  return within(before, after, []);
}

type Pairing = [number, number] | [number, null] | [null, number];

/** Pairs equal items, so that one inserted does not change all that follow. The rest pair by position. */
function alignItems(before: unknown[], after: unknown[], deadline: number): Pairing[] {
  const timeout = Math.max(1, deadline - Date.now());
  const runs = diffArrays(before, after, { comparator: isSame, timeout }) ?? [];
  const pairs: Pairing[] = [];
  let [from, to, untilFrom, untilTo] = [0, 0, 0, 0];
  const pairUp = () => {
    while (from < untilFrom && to < untilTo) pairs.push([from++, to++]);
    while (from < untilFrom) pairs.push([from++, null]);
    while (to < untilTo) pairs.push([null, to++]);
  };
  for (const { added, removed, count } of runs) {
    if (!added && !removed) pairUp();
    if (!added) untilFrom += count;
    if (!removed) untilTo += count;
  }
  [untilFrom, untilTo] = [before.length, after.length];
  pairUp();
  return pairs;
}

export function formatPath(path: Path): string {
  const steps = path.map((step) =>
    typeof step === "string" && /^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(step) ? `.${step}` : `[${formatJson(step)}]`,
  );
  return steps.join("").replace(/^\./, "");
}
