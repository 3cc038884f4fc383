import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { Gap, Turn } from "../../api/types";
import { actOnKey } from "../../ui/useShortcuts";
import { rowElementId, StepRow, TurnRow } from "./StepRows";
import styles from "./StepTree.module.css";
import type { StepNavigation } from "./useStepNavigation";

/** One height for every row, so that nothing is measured and 10,000 rows cost no more than 50. */
const ROW_HEIGHT = 32;

interface Props {
  navigation: StepNavigation;
  turns: Turn[] | undefined;
  gaps: Gap[];
}

export function StepTree({ navigation, turns, gaps }: Props) {
  const { rows, selected, collapsed, goTo, toggle } = navigation;
  const tree = useRef<HTMLDivElement>(null);
  const turnsById = useMemo(() => new Map(turns?.map((turn) => [turn.trace_id, turn])), [turns]);
  const incomplete = useMemo(() => new Set(gaps.map(({ event_id }) => event_id)), [gaps]);
  const selectedAt = selected ? rows.indexOf(selected) : -1;

  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => tree.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingEnd: 8,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
    // The selected row is always drawn, since aria-activedescendant points at it.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), selectedAt])].filter((at) => at >= 0).sort((a, b) => a - b),
  });

  // Only when the selection changes: steps that arrive must not pull the list from under the reader.
  const reveal = useEffectEvent(() => virtual.scrollToIndex(selectedAt));
  const selectedId = selected?.id;
  useEffect(() => {
    if (selectedId) reveal();
  }, [selectedId]);
  useEffect(() => tree.current?.focus({ preventScroll: true }), []);

  function onKeyDown(event: KeyboardEvent) {
    const isCollapsed = selected && collapsed.has(selected.id);
    const firstChild = selected?.children[0];
    actOnKey(event, {
      ArrowDown: () => goTo(navigation.next),
      ArrowUp: () => goTo(navigation.previous),
      Home: () => goTo(navigation.first),
      End: () => goTo(navigation.last),
      ArrowRight: () => (isCollapsed ? toggle(selected) : goTo(firstChild)),
      ArrowLeft: () => (firstChild && !isCollapsed ? toggle(selected) : goTo(selected?.parent)),
    });
  }

  return (
    <div
      ref={tree}
      className={styles.tree}
      role="tree"
      aria-label="Steps"
      aria-activedescendant={selected && rowElementId(selected)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className={styles.rows} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          const place = { top: start, height: ROW_HEIGHT };
          if (!row) return null;
          if (row.type === "turn") {
            const open = () => goTo(row.children[0]);
            return <TurnRow key={row.id} turn={row} summary={turnsById.get(row.id)} place={place} onSelect={open} />;
          }
          return (
            <StepRow
              key={row.id}
              step={row}
              turnSummary={turnsById.get(row.turn.id)}
              place={place}
              isSelected={row === selected}
              isCollapsed={collapsed.has(row.id)}
              hasGap={incomplete.has(row.id)}
              onSelect={() => goTo(row)}
              onToggle={() => toggle(row)}
            />
          );
        })}
      </div>
    </div>
  );
}
