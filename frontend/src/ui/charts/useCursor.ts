import { type FocusEvent, type KeyboardEvent, type PointerEvent, useState } from "react";
import { actOnKey } from "../useShortcuts";
import { useChartGroup, useMoveCrosshair } from "./ChartGroup";
import { clamp } from "./scales";
import { bucketAt, type Stretch, stretchAcross } from "./timeAxis";

export interface Spot {
  bucket: number;
  /** A series, or a row of a heat map. Undefined for all of them. */
  lane: number | undefined;
}

export interface Lanes {
  count: number;
  at: (bucket: number, place: number) => number | undefined;
}

export type OnSelect = (stretch: Stretch, firstLane: number | undefined, lastLane: number | undefined) => void;

const BUCKETS_A_PAGE = 10;

/** Where the pointer or the arrow keys are on a plot, and where a drag began. */
export function useCursor(lanes: Lanes | undefined, onSelect: OnSelect) {
  const { axis } = useChartGroup();
  const moveCrosshair = useMoveCrosshair();
  const [cursor, setCursor] = useState<Spot>();
  const [anchor, setAnchor] = useState<Spot>();
  const last = axis.buckets.length - 1;
  const current = cursor ?? { bucket: last, lane: undefined };

  function moveTo(spot: Spot | undefined) {
    setCursor((old) => (old?.bucket === spot?.bucket && old?.lane === spot?.lane ? old : spot));
    moveCrosshair(spot?.bucket);
  }

  function leave() {
    setAnchor(undefined);
    moveTo(undefined);
  }

  function select(end: Spot) {
    const start = anchor ?? end;
    setAnchor(undefined);
    onSelect(stretchAcross(axis, start.bucket, end.bucket), start.lane, end.lane);
  }

  function spotOf({ currentTarget, clientX, clientY }: PointerEvent): Spot {
    const { left, bottom, width, height } = currentTarget.getBoundingClientRect();
    const bucket = bucketAt(axis, (clientX - left) / width);
    return { bucket, lane: lanes?.at(bucket, clamp((bottom - clientY) / height, 0, 1)) };
  }

  function onKeyDown(event: KeyboardEvent) {
    function step(buckets: number, lanesUp = 0) {
      const lane = Math.min((current.lane ?? -1) + lanesUp, (lanes?.count ?? 0) - 1);
      setAnchor(event.shiftKey ? (anchor ?? current) : undefined);
      moveTo({ bucket: clamp(current.bucket + buckets, 0, last), lane: lane < 0 ? undefined : lane });
    }
    actOnKey(event, {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => step(0, 1),
      ArrowDown: () => step(0, -1),
      PageUp: () => step(-BUCKETS_A_PAGE),
      PageDown: () => step(BUCKETS_A_PAGE),
      Home: () => step(-Infinity),
      End: () => step(Infinity),
      Enter: () => select(current),
      " ": () => select(current),
      Escape: anchor && (() => setAnchor(undefined)),
    });
  }

  const handlers = {
    onKeyDown,
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setAnchor(spotOf(event));
      moveTo(spotOf(event));
    },
    onPointerMove: (event: PointerEvent) => moveTo(spotOf(event)),
    onPointerUp: (event: PointerEvent) => anchor && select(spotOf(event)),
    onPointerLeave: leave,
    onPointerCancel: leave,
    onFocus: ({ currentTarget }: FocusEvent) => currentTarget.matches(":focus-visible") && moveTo(current),
    onBlur: leave,
  };
  return { cursor, anchor, handlers };
}
