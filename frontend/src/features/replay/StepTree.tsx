import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { alwaysDrawing } from "../../ui/alwaysDrawing";
import { actOnKey, useShortcuts } from "../../ui/useShortcuts";
import { isOmission } from "../gaps/kinds";
import type { ViewProps } from "../views/ViewProps";
import { ancestorsOf, type Row, type Step } from "./outline";
import { rowElementId, StepRow, TurnRow } from "./StepRows";
import styles from "./StepTree.module.css";
import type { Collapsing } from "./useCollapsing";

/** One height for every row, so that nothing is measured and 10,000 rows cost no more than 50. */
const ROW_HEIGHT = 30;

const OVERSCAN = 2;

export interface TimelineProps {
  /** The steps of the kinds on show. */
  included: Step[];
  stops: ReadonlyMap<Step, unknown>;
  noted: ReadonlySet<Step>;
}

interface Props extends ViewProps, TimelineProps {
  collapsing: Collapsing;
  onSelect: (eventId: string, isPassing?: boolean) => void;
}

export function StepTree(props: Props) {
  const { collapsing, conversation, turns, current, hiddenKinds, included, stops, noted, onSelect } = props;
  const { rows, selected, collapsed, toggle } = collapsing;
  const { gaps } = conversation;
  const tree = useRef<HTMLDivElement>(null);
  const turnsById = useMemo(() => new Map(turns?.map((turn) => [turn.trace_id, turn])), [turns]);
  const incomplete = useMemo(() => new Set(gaps.filter(isOmission).map(({ event_id }) => event_id)), [gaps]);
  const selectedAt = selected ? rows.indexOf(selected) : -1;

  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => tree.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
    paddingEnd: 8,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
    rangeExtractor: alwaysDrawing(selectedAt),
  });

  // Steps that arrive above the reader must not push the list down.
  const drawn = useRef(rows);
  useLayoutEffect(() => {
    const topAt = Math.floor((tree.current?.scrollTop ?? 0) / ROW_HEIGHT);
    const nowAt = rows.findIndex(({ id }) => id === drawn.current[topAt]?.id);
    if (topAt > 0 && nowAt >= 0 && nowAt !== topAt) tree.current?.scrollBy(0, (nowAt - topAt) * ROW_HEIGHT);
    drawn.current = rows;
  }, [rows]);

  const reveal = useEffectEvent(() => {
    const { startIndex = 0, endIndex = 0 } = virtual.range ?? {};
    const isNear = selectedAt >= startIndex - OVERSCAN && selectedAt <= endIndex + OVERSCAN;
    virtual.scrollToIndex(selectedAt, { align: isNear ? "auto" : "center" });
  });
  const selectedId = selected?.id;
  useEffect(() => {
    if (selectedId) reveal();
  }, [selectedId]);
  useEffect(() => {
    if (document.activeElement === document.body) tree.current?.focus({ preventScroll: true });
  }, []);
  useShortcuts({ c: collapsing.toggleTurns });

  function choose(row: Row | undefined, isPassing = false) {
    const step = row?.type === "turn" ? included.find(({ turn }) => turn === row) : row;
    if (!step) return;
    collapsing.keepClosedAround(step);
    onSelect(step.id, isPassing);
  }

  function onKeyDown(event: KeyboardEvent) {
    const isStop = (row: Row) => row.type === "step" || (collapsed.has(row.id) && included.some((s) => s.turn === row));
    const below = () => rows.find((row, at) => at > selectedAt && isStop(row));
    const isOpen = selected && selected.children.length > 0 && !collapsed.has(selected.id);
    function leave(row: Row | undefined) {
      if (row?.type !== "step") return;
      const parent = ancestorsOf(row).find((step) => !hiddenKinds.has(step.event.kind));
      return parent ? choose(parent) : toggle(row.turn);
    }
    actOnKey(event, {
      ArrowDown: () => choose(below(), event.repeat),
      ArrowUp: () =>
        choose(
          rows.findLast((row, at) => at < selectedAt && isStop(row)),
          event.repeat,
        ),
      Home: () => choose(rows.find(isStop)),
      End: () => choose(rows.findLast(isStop)),
      ArrowRight: () => (selected && collapsed.has(selected.id) ? toggle(selected) : isOpen && choose(below())),
      ArrowLeft: () => (isOpen ? toggle(selected) : leave(selected)),
    });
  }

  // Scrubbing replaces every row, and refilling the same elements costs less than making new ones.
  const slots = Math.ceil((virtual.scrollRect?.height ?? 0) / ROW_HEIGHT) + 2 * OVERSCAN + 2;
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
          if (!row) return null;
          const slot = row === selected ? "selected" : index % slots;
          const common = {
            place: { top: start, height: ROW_HEIGHT },
            turnSummary: turnsById.get(row.type === "turn" ? row.id : row.turn.id),
            isSelected: row === selected,
            isCollapsed: collapsed.has(row.id),
            onSelect: () => choose(row),
            onToggle: () => toggle(row),
          };
          return row.type === "turn" ? (
            <TurnRow key={slot} turn={row} {...common} />
          ) : (
            <StepRow
              key={slot}
              step={row}
              isAhead={current !== undefined && row.index > current.index}
              hasGap={incomplete.has(row.id)}
              hasNote={noted.has(row)}
              hasBreakpoint={stops.has(row)}
              {...common}
            />
          );
        })}
      </div>
    </div>
  );
}
