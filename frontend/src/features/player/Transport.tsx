import {
  ChevronFirst,
  ChevronLast,
  ChevronLeft,
  ChevronRight,
  ChevronsLeft,
  ChevronsRight,
  CircleAlert,
  Gauge,
  type LucideIcon,
  Pause,
  Play,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { MenuChoice } from "../../ui/MenuChoice";
import { useShortcuts } from "../../ui/useShortcuts";
import { SPEEDS } from "./address";
import { Menu, PlayerButton } from "./controls";
import styles from "./PlayerBar.module.css";
import type { Zoom } from "./scrubber/useZoom";
import type { Player } from "./usePlayer";

type Move = keyof Player["moves"];

export function Transport({ player: { moves, goTo, playback } }: { player: Player }) {
  const by = (move: Move) => (event: { repeat: boolean }) => goTo(moves[move], event.repeat);
  useShortcuts({
    " ": playback.toggle,
    p: playback.toggle,
    j: by("next"),
    k: by("previous"),
    ArrowRight: by("next"),
    ArrowLeft: by("previous"),
    J: by("last"),
    K: by("first"),
    End: by("last"),
    Home: by("first"),
    "]": by("nextTurn"),
    "[": by("previousTurn"),
    e: by("nextError"),
    E: by("previousError"),
  });

  function button(move: Move, label: string, shortcut: string, Icon: LucideIcon) {
    return <PlayerButton {...{ label, shortcut, Icon }} isOff={!moves[move]} onClick={() => goTo(moves[move])} />;
  }

  const action = playback.isPlaying ? "Pause" : "Play";
  return (
    <div className={styles.transport}>
      <button
        type="button"
        className={`button primary square ${styles.play}`}
        aria-label={action}
        aria-keyshortcuts="Space P"
        title={`${action} (Space)`}
        onClick={playback.toggle}
      >
        {playback.isPlaying ? <Pause /> : <Play />}
      </button>
      {button("first", "First step", "Shift+K", ChevronFirst)}
      {button("previousTurn", "Previous turn", "[", ChevronsLeft)}
      {button("previous", "Previous step", "K", ChevronLeft)}
      {button("next", "Next step", "J", ChevronRight)}
      {button("nextTurn", "Next turn", "]", ChevronsRight)}
      {button("last", "Last step", "Shift+J", ChevronLast)}
      {moves.nextError && (
        <button
          type="button"
          className={`button quiet ${styles.unset}`}
          aria-keyshortcuts="E"
          title="Next error (E)"
          onClick={() => goTo(moves.nextError)}
        >
          <CircleAlert className={styles.failed} /> <span className={styles.word}>Next error</span>
        </button>
      )}
    </div>
  );
}

export function SpeedMenu({ player: { address, change } }: { player: Player }) {
  const shift = (by: number) => () => change({ speed: SPEEDS[SPEEDS.indexOf(address.speed) + by] ?? address.speed });
  useShortcuts({ "<": shift(-1), ">": shift(1) });
  const trigger = (
    <>
      <Gauge /> <span className="for-screen-readers">Speed</span> {address.speed}×
    </>
  );
  return (
    <Menu label="Speed" shortcut="s" trigger={trigger} isSet={address.speed !== 1}>
      {(close) =>
        SPEEDS.map((speed) => (
          <MenuChoice
            key={speed}
            chosen={speed === address.speed}
            onChoose={() => {
              change({ speed });
              close();
            }}
          >
            {speed}×
          </MenuChoice>
        ))
      }
    </Menu>
  );
}

export function ZoomButtons({ zoom }: { zoom: Zoom }) {
  const [closer, further] = [() => zoom.by(2), () => zoom.by(0.5)];
  useShortcuts({ "+": closer, "=": closer, "-": further, 0: zoom.reset });
  return (
    <>
      <PlayerButton label="Zoom out" shortcut="-" Icon={ZoomOut} isOff={!zoom.isZoomed} onClick={further} />
      <PlayerButton label="Zoom in" shortcut="=" Icon={ZoomIn} onClick={closer} />
    </>
  );
}
