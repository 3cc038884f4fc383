import { useVirtualizer } from "@tanstack/react-virtual";
import { CornerDownRight } from "lucide-react";
import { useRef } from "react";
import { formatCount } from "../../ui/format";
import { Visible } from "../../ui/payload/Visible";
import { useReveal } from "../../ui/useReveal";
import styles from "./checkpoints.module.css";
import type { Mark } from "./marks";

const HEIGHT = 28;

interface Props {
  marks: Mark[];
  position: number;
  onPick: (mark: Mark) => void;
}

export function CheckpointList({ marks, position, onPick }: Props) {
  const frame = useRef<HTMLElement>(null);
  const turnOf = (at: number) => marks[at]?.run?.turn;
  const opensTurn = (at: number) => turnOf(at) !== undefined && turnOf(at) !== turnOf(at - 1);
  const virtual = useVirtualizer({
    count: marks.length,
    getScrollElement: () => frame.current,
    estimateSize: (at) => (opensTurn(at) ? 2 * HEIGHT : HEIGHT),
    overscan: 8,
    paddingEnd: 8,
  });
  useReveal(marks[position]?.checkpoint.id, () => virtual.scrollToIndex(position));

  return (
    <nav ref={frame} className={styles.list} aria-label="Checkpoints">
      <ol style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const mark = marks[index];
          if (!mark) return null;
          const words = [...mark.path, mark.title].join(" › ");
          return (
            <li key={mark.checkpoint.id} ref={virtual.measureElement} data-index={index} style={{ top: start }}>
              {opensTurn(index) && <p>Turn {formatCount(turnOf(index)?.number ?? null)}</p>}
              <button
                type="button"
                title={words}
                aria-current={index === position ? "step" : undefined}
                data-future={index > position}
                onClick={() => onPick(mark)}
              >
                {mark.path.length > 0 ? <CornerDownRight /> : <span className={styles.dot} />}
                <span className="one-line">
                  <Visible>{words}</Visible>
                </span>
              </button>
            </li>
          );
        })}
      </ol>
    </nav>
  );
}
