import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";
import { alwaysDrawing } from "../../ui/alwaysDrawing";
import { useReveal } from "../../ui/useReveal";
import { actOnKey } from "../../ui/useShortcuts";
import styles from "./PairList.module.css";
import { FoldRow, PairRow, pairElementId, TurnRow } from "./PairRows";
import type { Row } from "./rows";
import { SideMark } from "./SideMark";

const ROW_HEIGHT = 30;
const PAIRS_A_PAGE = 15;

interface Props {
  rows: Row[];
  total: number;
  isFolded: boolean;
  /** Positions among the pairs, folded ones included. */
  selected: number;
  first: number | null;
  onSelect: (at: number) => void;
  onOpen: (from: number, count: number) => void;
}

export function PairList({ rows, total, isFolded, selected, first, onSelect, onOpen }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const selectedRow = rows.findIndex((row) => row.type === "pair" && row.at === selected);
  const virtual = useVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    getScrollElement: () => list.current,
    scrollPaddingStart: 3 * ROW_HEIGHT,
    scrollPaddingEnd: 3 * ROW_HEIGHT,
    overscan: 6,
    rangeExtractor: alwaysDrawing(selectedRow),
  });

  // Not whenever the rows change: opening one fold must leave the reader at that fold.
  useReveal(`${selected} ${isFolded}`, () => virtual.scrollToIndex(selectedRow));
  useEffect(() => list.current?.focus({ preventScroll: true }), []);

  function onKeyDown(event: KeyboardEvent) {
    const by = (count: number) => () => onSelect(Math.min(total - 1, Math.max(0, selected + count)));
    actOnKey(event, {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(PAIRS_A_PAGE),
      PageUp: by(-PAIRS_A_PAGE),
      End: by(total),
      Home: by(-total),
    });
  }

  function onClick({ target }: MouseEvent) {
    const row = rows[Number((target as Element).closest("[data-row]")?.getAttribute("data-row") ?? -1)];
    if (row?.type === "pair") onSelect(row.at);
    if (row?.type === "fold") onOpen(row.at, row.count);
  }

  return (
    <>
      <div className={styles.columns} aria-hidden>
        <SideMark side="A" />
        <span />
        <SideMark side="B" />
      </div>
      <div
        ref={list}
        className={styles.list}
        role="listbox"
        aria-label="Aligned steps"
        aria-activedescendant={pairElementId(selected)}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={onClick}
        onFocus={({ currentTarget }) => currentTarget.focus({ preventScroll: true })}
      >
        <div style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              <div key={index} className={styles.place} data-row={index} style={{ top: start, height: ROW_HEIGHT }}>
                {row?.type === "turn" && <TurnRow a={row.a} b={row.b} />}
                {row?.type === "fold" && <FoldRow count={row.count} />}
                {row?.type === "pair" && (
                  <PairRow {...row} total={total} isSelected={row.at === selected} isFirst={row.at === first} />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
