import { type KeyboardEvent, type RefObject, useLayoutEffect, useRef } from "react";
import { lookOf } from "../../../ui/kinds";
import { stepName } from "../../../ui/stepName";
import { actOnKey } from "../../../ui/useShortcuts";
import { hasFailed } from "../../replay/outline";
import { stepAway } from "../moves";
import type { Stretch, Track } from "../track";
import type { Player } from "../usePlayer";
import { Picture } from "./Picture";
import { Preview } from "./Preview";
import { colourOf, type Marks, pitchOf, ROWS } from "./paint";
import styles from "./Scrubber.module.css";
import { useScrubbing } from "./useScrubbing";
import { onScreen } from "./zoom";

interface Props {
  ref: RefObject<HTMLDivElement | null>;
  player: Player;
  track: Track;
  visible: Stretch;
  marks: Marks;
}

export function Scrubber({ ref, player, track, visible, marks }: Props) {
  const { current, steps, range, moves, goTo, hiddenKinds, playback } = player;
  const { hover, handlers } = useScrubbing(player, track, visible);
  const percent = (position = 0) => Math.max(-1, Math.min(onScreen(visible, position), 2)) * 100;
  const bar = current && track.bars[current.index];

  function onKeyDown(event: KeyboardEvent) {
    const [back, on] = [() => goTo(moves.previous, event.repeat), () => goTo(moves.next, event.repeat)];
    const leap = (share: number) => () => goTo(stepAway(player.included, current, share), event.repeat);
    actOnKey(event, {
      ArrowLeft: back,
      ArrowDown: back,
      ArrowRight: on,
      ArrowUp: on,
      PageDown: leap(-0.1),
      PageUp: leap(0.1),
      Home: () => goTo(moves.first),
      End: () => goTo(moves.last),
    });
  }

  function box(from: number | undefined, to: number | undefined) {
    return { left: `${percent(from)}%`, width: `${percent(to) - percent(from)}%` };
  }

  const pitch = pitchOf(track);
  return (
    <div className={styles.scrubber}>
      <div
        ref={ref}
        className={styles.slider}
        style={{ height: ROWS.bottom }}
        role="slider"
        tabIndex={0}
        aria-label="Playhead"
        aria-valuemin={1}
        aria-valuemax={steps.length}
        aria-valuenow={(current?.index ?? 0) + 1}
        aria-valuetext={
          current &&
          `Step ${current.index + 1} of ${steps.length}, ${lookOf(current.event.kind).label}: ${stepName(current.event)}`
        }
        onKeyDown={onKeyDown}
        {...handlers}
      >
        <div className={styles.names} title="Drag here to select a range" />
        {range && (
          <div
            className={styles.range}
            style={box(track.bars[range.first.index]?.from, track.bars[range.last.index + 1]?.from ?? 1)}
          />
        )}
        <Picture track={track} visible={visible} hiddenKinds={hiddenKinds} {...marks} />
        {bar && (
          <>
            <Needle
              at={percent(bar.from)}
              until={percent(playback.dwell ? track.bars[bar.step.index + 1]?.from : bar.from)}
              ms={playback.dwell ?? 0}
            />
            <div
              className={styles.current}
              style={{
                ...box(bar.from, bar.to),
                top: ROWS.lanesFrom + bar.lane * pitch,
                height: pitch - 1,
                background: playback.isPlaying ? undefined : colourOf(bar.step.event.kind, hasFailed(bar.step)),
              }}
            />
          </>
        )}
      </div>
      {visible.to - visible.from < 1 && (
        <div
          className={styles.window}
          style={{ left: `${visible.from * 100}%`, width: `${(visible.to - visible.from) * 100}%` }}
        />
      )}
      {hover && <Preview hover={hover} marks={marks} />}
    </div>
  );
}

/** The playhead's line, with a veil over what is yet to happen. It glides to the next step while playing. */
function Needle({ at, until, ms }: { at: number; until: number; ms: number }) {
  const needle = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (ms === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const glide = needle.current?.animate({ translate: [`${at}%`, `${until}%`] }, { duration: ms, fill: "forwards" });
    return () => glide?.cancel();
  }, [at, until, ms]);
  return <div ref={needle} className={styles.needle} style={{ translate: `${at}%` }} />;
}
