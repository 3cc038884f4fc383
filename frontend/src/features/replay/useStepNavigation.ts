import { useMemo, useState } from "react";
import { ancestorsOf, nextFailure, type Outline, type Step, visibleRows } from "./outline";
import { useReplayAddress } from "./useReplayAddress";

export type StepNavigation = ReturnType<typeof useStepNavigation>;

/** The selected step, the rows on show, and where each way of moving leads. */
export function useStepNavigation({ steps, stepOf }: Outline) {
  const { eventId, select } = useReplayAddress();
  const selected = eventId === null ? steps[0] : stepOf.get(eventId);

  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const hiding = ancestorsOf(selected).find(({ id }) => collapsed.has(id));
  if (hiding) setCollapsed(toggled(collapsed, hiding.id));

  const rows = useMemo(() => visibleRows(steps, collapsed), [steps, collapsed]);
  const shown = useMemo(() => rows.filter((row) => row.type === "step"), [rows]);
  const at = selected ? shown.indexOf(selected) : -1;

  return {
    rows,
    selected,
    collapsed,
    first: shown[0],
    last: shown.at(-1),
    previous: shown[at - 1],
    next: shown[at + 1],
    nextFailure: useMemo(() => nextFailure(steps, selected), [steps, selected]),
    goTo(step: Step | null | undefined) {
      if (step) select(step.id);
    },
    toggle(step: Step) {
      if (ancestorsOf(selected).includes(step)) select(step.id);
      setCollapsed(toggled(collapsed, step.id));
    },
  };
}

function toggled(ids: ReadonlySet<string>, id: string): Set<string> {
  const changed = new Set(ids);
  if (!changed.delete(id)) changed.add(id);
  return changed;
}
