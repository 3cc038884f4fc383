import { GitBranch } from "lucide-react";
import { type CSSProperties, memo, useLayoutEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { plural } from "../../../ui/format";
import { onScreen } from "../../player/scrubber/zoom";
import type { Stretch, Track } from "../../player/track";
import { stepInWords } from "../StepTitle";
import { lookOfStatus } from "../statuses";
import ExperimentList from "./ExperimentList";
import { ForkNumber } from "./ForkNumber";
import { addressOf, type Fork } from "./forks";
import styles from "./forks.module.css";
import { placeLabels, SIZES, stemPath } from "./layout";

/** A generous guess at a label's width. One that is wider is cut short. */
const PIXELS = { letter: 7, rest: 40 };

interface Props {
  forks: Fork[];
  track: Track;
  visible: Stretch;
}

function stateOf({ experiment: { status, hold } }: Fork): string {
  if (status !== "finished") return lookOfStatus(status).label;
  return hold === "none" ? "Nothing held" : "";
}

export default memo(function Forks({ forks, track, visible }: Props) {
  const strip = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(0);
  const [listed, setListed] = useState<number[] | null>(null);
  useLayoutEffect(() => {
    const size = new ResizeObserver(() => setRoom(strip.current?.clientWidth ?? 0));
    if (strip.current) size.observe(strip.current);
    return () => size.disconnect();
  }, []);

  // The latest come first, so it is the oldest that give up their labels.
  const stems = forks.toReversed().flatMap((fork) => {
    const bar = fork.isDrawn && fork.step && track.bars[fork.step.index];
    const at = bar ? onScreen(visible, bar.from) : -1;
    const width = (fork.name.length + stateOf(fork).length) * PIXELS.letter + PIXELS.rest;
    return at >= 0 && at <= 1 ? [{ item: fork, x: Math.floor(at * room) + 1, width }] : [];
  });
  const labels = room > 0 ? placeLabels(stems, room) : [];
  const height = (Math.max(0, ...labels.map(({ row }) => row)) + 1) * SIZES.row + 3;

  return (
    <nav ref={strip} className={styles.strip} style={{ height }} aria-label="Branches">
      <svg aria-hidden="true">
        {labels
          .toReversed()
          .flatMap((label) =>
            label.stems.map(({ item, x }) => <path key={item.number} d={stemPath(x, label)} stroke={item.colour} />),
          )}
      </svg>
      {labels.toReversed().map(({ stems, left, width, row }) => {
        const place = { left, top: row * SIZES.row + 4, maxWidth: width };
        const [first, ...others] = stems.map(({ item }) => item);
        if (!first) return null;
        if (others.length === 0) return <ForkLabel key={first.number} fork={first} place={place} />;
        return (
          <button
            key={first.number}
            type="button"
            className={styles.crowd}
            style={place}
            aria-haspopup="dialog"
            onClick={() => setListed(stems.map(({ item }) => item.number))}
          >
            <GitBranch /> {plural(stems.length, "branch", "branches")}
          </button>
        );
      })}
      {listed && (
        <ExperimentList forks={forks.filter(({ number }) => listed.includes(number))} onClose={() => setListed(null)} />
      )}
    </nav>
  );
});

function ForkLabel({ fork, place }: { fork: Fork; place: CSSProperties }) {
  const from = stepInWords(fork.step);
  return (
    <Link
      to={addressOf(fork)}
      className={styles.label}
      style={{ ...place, color: fork.colour }}
      title={`${fork.name}\n${from}`}
    >
      <ForkNumber fork={fork} /> <bdi className="one-line">{fork.name}</bdi> <small>{stateOf(fork)}</small>
      <span className="for-screen-readers">from {from}</span>
    </Link>
  );
}
