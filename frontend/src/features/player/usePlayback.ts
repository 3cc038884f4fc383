import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Step } from "../replay/outline";
import type { Breakpoint } from "./breakpoints";
import { isWithin, type Range, stepAfter } from "./moves";
import { type Beat, dwellOf } from "./pace";

/** Steps briefer than this are passed, but the inspector still catches up so often. */
const INSPECTOR_MS = { briefest: 200, catchUp: 700 };

interface Options {
  /** Of the kinds on show, and within the range. */
  playable: Step[];
  beats: Beat[];
  current: Step | undefined;
  range: Range | null;
  speed: number;
  stops: ReadonlyMap<Step, Breakpoint[]>;
  /** False while a breakpoint's text is being looked for. Playing on could miss it. */
  areStopsKnown: boolean;
  /** More steps are likely to come after the playable ones. */
  expectsMore: boolean;
  moveTo: (eventId: string, isPassing?: boolean) => void;
}

export function usePlayback(options: Options) {
  const { playable, beats, current, range, speed, stops, areStopsKnown, expectsMore, moveTo } = options;
  // It stays on at the last step, so that steps which arrive later are played.
  const [isOn, setOn] = useState(false);
  const [stop, setStop] = useState<{ id: string; by: Breakpoint[] } | null>(null);
  const next = stepAfter(playable, current);
  const isPlaying = isOn && (next !== undefined || expectsMore);
  const shownAt = useRef(0);

  function dwellOn(step: Step | undefined): number {
    const beat = step && beats[step.index];
    return beat ? dwellOf(beat, speed) : 0;
  }

  function enter(step: Step) {
    const by = stops.get(step);
    const isBrief = !by && step !== playable.at(-1) && dwellOn(step) < INSPECTOR_MS.briefest;
    const isPassing = isBrief && performance.now() - shownAt.current < INSPECTOR_MS.catchUp;
    if (!isPassing) shownAt.current = performance.now();
    moveTo(step.id, isPassing);
    setStop(by ? { id: step.id, by } : null);
    setOn(!by);
  }

  const advance = useEffectEvent(() => next && enter(next));
  const dwell = isOn && next && areStopsKnown ? dwellOn(current) : null;
  const currentId = current?.id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: two steps in a row can have the same dwell
  useEffect(() => {
    if (dwell === null) return;
    const timer = setTimeout(advance, dwell);
    return () => clearTimeout(timer);
  }, [dwell, currentId]);

  function play() {
    const isSpent = !current || !isWithin(range, current) || (!next && !expectsMore);
    setStop(null);
    setOn(playable.length > 0 || expectsMore);
    if (isSpent && playable[0]) enter(playable[0]);
  }

  const pause = useCallback(() => setOn(false), []);
  return {
    isPlaying,
    /** How long the playhead stays on this step, while it is on its way to another. */
    dwell,
    isWaiting: isPlaying && !next,
    stoppedBy: stop && stop.id === currentId ? stop.by : null,
    /** After a change that puts more steps ahead, playback that has run out must not start by itself. */
    settle: () => setOn(isPlaying),
    toggle: isPlaying ? pause : play,
    pause,
    follow() {
      moveTo(playable.at(-1)?.id ?? currentId ?? "");
      setOn(true);
    },
  };
}
