import { useMemo, useRef } from "react";
import type { Conversation } from "../../api/types";
import { ForkStrip } from "../experiments/forks/ForkStrip";
import { BreakpointMenu } from "./menus/BreakpointMenu";
import { KindMenu } from "./menus/KindMenu";
import { RangeMenu, SeekMenu } from "./menus/PlaceMenus";
import styles from "./PlayerBar.module.css";
import { PlayerStatus, SoFar } from "./PlayerStatus";
import { ShortcutSheet } from "./ShortcutSheet";
import type { Marks } from "./scrubber/paint";
import { Scrubber } from "./scrubber/Scrubber";
import { useZoom } from "./scrubber/useZoom";
import { SpeedMenu, Transport, ZoomButtons } from "./Transport";
import { layOut } from "./track";
import type { Player } from "./usePlayer";

interface Props extends Omit<Marks, "stops"> {
  conversation: Conversation;
  player: Player;
  /** False while more pages of steps are being read. */
  isComplete: boolean;
}

export function PlayerBar({ conversation, player, isComplete, noted, hits }: Props) {
  const { steps, beats, current, stops } = player;
  const track = useMemo(() => layOut(steps, beats), [steps, beats]);
  const scrubber = useRef<HTMLDivElement>(null);
  const zoom = useZoom(scrubber, track.bars[current?.index ?? 0]?.from ?? 0, steps.length);
  return (
    <section className={styles.bar} aria-label="Player">
      <div className={styles.controls}>
        <Transport player={player} />
        <SeekMenu player={player} isComplete={isComplete} />
        <SoFar player={player} conversation={conversation} />
        <PlayerStatus player={player} />
        <div className={styles.settings}>
          <SpeedMenu player={player} />
          <KindMenu player={player} />
          <RangeMenu player={player} />
          <BreakpointMenu player={player} />
          <ZoomButtons zoom={zoom} />
          <ShortcutSheet />
        </div>
      </div>
      <Scrubber ref={scrubber} player={player} track={track} visible={zoom.visible} marks={{ noted, stops, hits }} />
      <ForkStrip track={track} visible={zoom.visible} />
    </section>
  );
}
