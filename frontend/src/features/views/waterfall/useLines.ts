import { useCallback, useMemo, useState } from "react";
import type { KeyActions } from "../../../ui/useShortcuts";
import { type OutlineTurn, type Row, visibleRows } from "../../replay/outline";
import type { ViewProps } from "../ViewProps";
import { linesOf, placeOf } from "./bars";

/** Which lines the waterfall has, and how clicks and keys move among them. */
export function useLines({ outline, current, hiddenKinds, onSelect }: ViewProps) {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const { lines, places, ends } = useMemo(() => {
    const lines = linesOf(visibleRows(outline.steps, collapsed), hiddenKinds);
    const ends = new Map<OutlineTurn, number>(lines.map(({ row }, at) => [turnOf(row), at + 1]));
    return { lines, ends, places: new Map(lines.map(({ row }, at) => [row, at])) };
  }, [outline, collapsed, hiddenKinds]);
  const currentAt = current ? placeOf(current, places) : -1;
  const here = lines[currentAt]?.row;

  const select = useCallback(
    (row: Row | undefined) => {
      const step = row?.type === "turn" ? row.children[0] : row;
      if (step) onSelect(step.id);
    },
    [onSelect],
  );
  const toggle = useCallback(({ id }: Row) => {
    setCollapsed((before) => new Set(before.has(id) ? [...before].filter((other) => other !== id) : [...before, id]));
  }, []);

  /** The line of an open turn is passed over, since choosing it chooses its first step. */
  function move(from: number, direction: 1 | -1) {
    for (let at = from; lines[at]; at += direction) {
      const row = lines[at]?.row;
      if (row?.type === "step" || (row && collapsed.has(row.id))) return select(row);
    }
  }

  function close() {
    if (!here || here.type === "turn") return;
    if (here.children.length > 0 && !collapsed.has(here.id)) return toggle(here);
    const holder = here.parent && lines[placeOf(here.parent, places)]?.row;
    return holder?.type === "step" ? select(holder) : toggle(here.turn);
  }

  const keys: KeyActions = {
    ArrowDown: () => move(currentAt + 1, 1),
    ArrowUp: () => move(currentAt - 1, -1),
    Home: () => move(0, 1),
    End: () => move(lines.length - 1, -1),
    ArrowLeft: close,
    ArrowRight: () => (here && collapsed.has(here.id) ? toggle(here) : here?.children[0] && move(currentAt + 1, 1)),
  };
  const toggleAll = () =>
    setCollapsed(new Set(collapsed.size > 0 ? [] : outline.steps.filter(({ parent }) => !parent).map(({ id }) => id)));

  return { lines, places, ends, currentAt, collapsed, select, toggle, toggleAll, keys };
}

export function turnOf(row: Row): OutlineTurn {
  return row.type === "turn" ? row : row.turn;
}
