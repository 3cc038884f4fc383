import { useMemo, useState } from "react";
import type { Kind } from "../../api/types";
import { ancestorsOf, type Row, type Step, visibleRows } from "./outline";

export type Collapsing = ReturnType<typeof useCollapsing>;

/** The timeline's rows. Moving the playhead into a collapsed row opens it, unless the timeline itself did that. */
export function useCollapsing(steps: Step[], current: Step | undefined, hiddenKinds: ReadonlySet<Kind>) {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [revealedId, setRevealedId] = useState(current?.id);
  const around = current && collapsed.size > 0 ? [...ancestorsOf(current), current.turn] : [];
  const hiding = around.filter(({ id }) => collapsed.has(id));
  if (revealedId !== current?.id) {
    setRevealedId(current?.id);
    if (hiding.length > 0) setCollapsed(new Set([...collapsed].filter((id) => !hiding.some((row) => row.id === id))));
  }

  // A link or a hit can lead to a step of a hidden kind.
  const exception = current && hiddenKinds.has(current.event.kind) ? current : null;
  const rows = useMemo(() => {
    const isShown = (row: Row) => row.type === "turn" || row === exception || !hiddenKinds.has(row.event.kind);
    const closed = new Set(collapsed);
    for (const step of hiddenKinds.size > 0 ? steps : []) if (!isShown(step)) closed.delete(step.id);
    return visibleRows(steps, closed).filter(isShown);
  }, [steps, collapsed, hiddenKinds, exception]);

  return {
    rows,
    collapsed,
    /** The playhead's step, or the collapsed row that it is within. */
    selected: hiding.findLast((row) => rows.includes(row)) ?? current,
    keepClosedAround: (step: Step) => setRevealedId(step.id),
    toggle({ id }: Row) {
      const changed = new Set(collapsed);
      if (!changed.delete(id)) changed.add(id);
      setCollapsed(changed);
    },
    toggleTurns() {
      const turnIds = steps.map(({ turn }) => turn.id);
      setCollapsed(new Set(turnIds.every((id) => collapsed.has(id)) ? [] : [...collapsed, ...turnIds]));
    },
  };
}
