import type { ComparedStep, Pair } from "../../api/comparison";
import { stepName } from "../../ui/stepName";

export type Row =
  | { type: "pair"; at: number; pair: Pair }
  | { type: "turn"; a: number | undefined; b: number | undefined }
  | { type: "fold"; at: number; count: number };

/** A row that stood for fewer would save no room. */
const SHORTEST_FOLD = 3;

export function differs(pair: Pair | undefined): boolean {
  return pair !== undefined && pair.change !== "same";
}

export function stepOf({ a, b }: Pair): ComparedStep {
  return (a ?? b) as ComparedStep;
}

export function nameOf({ name, model }: ComparedStep): string {
  return stepName({ name, model, tool_name: null });
}

export function changeInWords({ change, differences }: Pair): string {
  const words: Record<string, string> = { same: "Same", only_a: "Only in A", only_b: "Only in B" };
  return words[change] ?? `Different ${differences.join(", ")}`;
}

/** Equal pairs are folded, except next to a difference and where `staysOpen` says. */
export function rowsOf(pairs: Pair[], staysOpen: (at: number) => boolean): Row[] {
  const turns = turnsOf(pairs);
  const hasTurns = turns.some((turn) => turn !== turns[0]);
  const isHidden = (at: number) =>
    at < pairs.length && !staysOpen(at) && ![-1, 0, 1].some((by) => differs(pairs[at + by]));
  const rows: Row[] = [];
  let shownTurn: Row | undefined;
  for (let at = 0; at < pairs.length; ) {
    let count = 0;
    while (isHidden(at + count)) count++;
    if (count >= SHORTEST_FOLD) {
      rows.push({ type: "fold", at, count });
      at += count;
      continue;
    }
    const turn = turns[at] as Row;
    if (hasTurns && turn !== shownTurn) rows.push(turn);
    shownTurn = turn;
    rows.push({ type: "pair", at, pair: pairs[at] as Pair });
    at++;
  }
  return rows;
}

/** The heading of each pair's turn. Turns that share a pair share one. */
function turnsOf(pairs: Pair[]): Row[] {
  const headings = new Map<string, Row>();
  for (const { a, b } of [...pairs.filter(({ a, b }) => a && b), ...pairs]) {
    const keys = [a && `a${a.turn}`, b && `b${b.turn}`].filter((key) => key !== null);
    const heading: Row = { type: "turn", a: a?.turn, b: b?.turn };
    for (const key of keys) if (!headings.has(key)) headings.set(key, heading);
  }
  return pairs.map(({ a, b }) => headings.get(a ? `a${a.turn}` : `b${b?.turn}`) as Row);
}
