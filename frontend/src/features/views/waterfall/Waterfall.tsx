import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronsDownUp, ChevronsUpDown, ZoomIn, ZoomOut } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { alwaysDrawing } from "../../../ui/alwaysDrawing";
import { formatDuration } from "../../../ui/format";
import { IconButton } from "../../../ui/IconButton";
import { useReveal } from "../../../ui/useReveal";
import { actOnKey } from "../../../ui/useShortcuts";
import type { OutlineTurn } from "../../replay/outline";
import { Toolbar } from "../Toolbar";
import type { ViewProps } from "../ViewProps";
import { axisOf, shareOf, ticksOf } from "./axis";
import { placeBars } from "./bars";
import { lineId, percent, StepLine, TurnLine } from "./Lines";
import { turnOf, useLines } from "./useLines";
import styles from "./Waterfall.module.css";

const LINE_HEIGHT = 26;
const MOST_ZOOM = 4096;
/** The track is about half of the pane, and a tick's label needs about 50 pixels. */
const PANE_WIDTH_A_TICK = 100;

export default function Waterfall(props: ViewProps) {
  const { outline, current, turns } = props;
  const { lines, places, ends, currentAt, collapsed, select, toggle, toggleAll, keys } = useLines(props);
  const { barOf, lengthOfTurn } = useMemo(() => placeBars(outline.steps), [outline]);
  const titles = useMemo(() => new Map(turns?.map(({ trace_id, title }) => [trace_id, title])), [turns]);
  const [zoom, setZoom] = useState(1);
  const tree = useRef<HTMLDivElement>(null);

  const virtual = useVirtualizer({
    count: lines.length,
    getScrollElement: () => tree.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 4,
    scrollPaddingStart: 2 * LINE_HEIGHT,
    scrollPaddingEnd: 2 * LINE_HEIGHT,
    rangeExtractor: alwaysDrawing(currentAt),
  });
  useReveal(current?.id, () => virtual.scrollToIndex(currentAt));

  const playhead = (current && barOf.get(current)?.start) ?? 0;
  const mostTicks = Math.max(2, Math.ceil((virtual.scrollRect?.width ?? 0) / PANE_WIDTH_A_TICK));
  const drawn = virtual.getVirtualItems().flatMap(({ index }) => {
    const line = lines[index];
    return line ? [{ ...line, at: index }] : [];
  });
  const here = lines[currentAt]?.row;

  function drawTurn(turn: OutlineTurn) {
    const isCurrent = turn === current?.turn;
    const axis = axisOf(lengthOfTurn.get(turn) ?? 0, isCurrent ? zoom : 1, playhead);
    const ticks = ticksOf(axis, mostTicks);
    const first = places.get(turn) ?? 0;
    const height = ((ends.get(turn) ?? 0) - first) * LINE_HEIGHT;
    const shared = { onSelect: select, onToggle: toggle };
    return (
      <div key={turn.id} className={styles.section} style={{ top: first * LINE_HEIGHT, height }}>
        <TurnLine
          turn={turn}
          title={titles.get(turn.id)}
          ticks={ticks}
          isCurrent={turn === here}
          isCollapsed={collapsed.has(turn.id)}
          {...shared}
        />
        <div className={styles.grid}>
          {ticks.map(({ share, label }) => (
            <span key={label} style={{ left: percent(share) }} />
          ))}
          {isCurrent && <span className={styles.playhead} style={{ left: percent(shareOf(axis, playhead)) }} />}
        </div>
        {drawn.map(({ row, depth, at }) => {
          const bar = row.type === "step" && row.turn === turn && barOf.get(row);
          if (!bar) return null;
          return (
            <StepLine
              key={row.id}
              step={row}
              bar={bar}
              depth={depth}
              top={(at - first) * LINE_HEIGHT}
              isCurrent={row === here}
              isFuture={row.index > (current?.index ?? Infinity)}
              isCollapsed={collapsed.has(row.id)}
              {...axis}
              {...shared}
            />
          );
        })}
      </div>
    );
  }

  return (
    <>
      <Toolbar
        lead={
          current && (
            <span className="one-line numerals">
              {formatDuration(playhead)} into turn {current.turn.number}, which took{" "}
              {formatDuration(lengthOfTurn.get(current.turn) ?? 0)}
              {zoom > 1 && ` · ${zoom}×`}
            </span>
          )
        }
      >
        <IconButton Icon={ZoomOut} label="Show more of the turn" isOff={zoom === 1} onClick={() => setZoom(zoom / 2)} />
        <IconButton
          Icon={ZoomIn}
          label="Magnify time round the playhead"
          isOff={zoom === MOST_ZOOM}
          onClick={() => setZoom(zoom * 2)}
        />
        {collapsed.size > 0 ? (
          <IconButton Icon={ChevronsUpDown} label="Expand all" onClick={toggleAll} />
        ) : (
          <IconButton Icon={ChevronsDownUp} label="Collapse all" onClick={toggleAll} />
        )}
      </Toolbar>
      <div
        ref={tree}
        className={styles.waterfall}
        role="tree"
        aria-label="Waterfall"
        aria-activedescendant={here && lineId(here)}
        tabIndex={0}
        onKeyDown={(key) => actOnKey(key, keys)}
      >
        <div className={styles.lines} style={{ height: virtual.getTotalSize() }}>
          {[...new Set(drawn.map(({ row }) => turnOf(row)))].map(drawTurn)}
        </div>
      </div>
    </>
  );
}
