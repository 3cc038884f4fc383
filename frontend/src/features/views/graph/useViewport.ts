import { type PointerEvent, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Layout } from "./layout";
import type { Box } from "./routes";

export const LEAST_SCALE = 0.1;
export const MOST_SCALE = 2;
/** Unless asked to fit, a graph scrolls rather than shrink until it cannot be read. */
const LEGIBLE_SCALE = 0.75;
const SCROLLBAR = 12;
const REVEAL_MARGIN = 32;

/** Pans by scrolling, so that keys, touch and the wheel work as they do anywhere. */
export function useViewport({ width, height }: Layout) {
  const frame = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<{ width: number; height: number }>();
  const [chosen, setChosen] = useState<number | "fit">();
  const across = room ? Math.min(1, (room.width - SCROLLBAR) / width) : 1;
  const fitting = room ? Math.min(across, (room.height - 1) / height) : 1;
  const usual = fitting >= LEGIBLE_SCALE ? fitting : Math.max(across, LEGIBLE_SCALE);
  const scale = chosen === "fit" ? fitting : (chosen ?? usual);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setRoom({ width: element.offsetWidth, height: element.offsetHeight }));
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, []);

  /** What is under `about`, or else in the middle, stays where it is. */
  function zoom(factor: number, about?: { x: number; y: number }) {
    if (!frame.current || !sheet.current) return;
    const view = frame.current.getBoundingClientRect();
    const { x, y } = about ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    const next = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, scale * factor));
    const before = sheet.current.getBoundingClientRect();
    flushSync(() => setChosen(next));
    const after = sheet.current.getBoundingClientRect();
    frame.current.scrollBy(
      after.x + ((x - before.x) * next) / scale - x,
      after.y + ((y - before.y) * next) / scale - y,
    );
  }

  // React's own wheel listener is passive, and could not stop the browser from zooming the page.
  const onWheel = useEffectEvent((wheel: WheelEvent) => {
    if (!wheel.ctrlKey && !wheel.metaKey) return;
    wheel.preventDefault();
    zoom(2 ** (-Math.max(-30, Math.min(30, wheel.deltaY)) / 100), { x: wheel.clientX, y: wheel.clientY });
  });
  useEffect(() => {
    const element = frame.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, []);

  const dragging = {
    onPointerDown({ target, currentTarget, pointerId, pointerType, button }: PointerEvent) {
      const isOnNode = target instanceof Element && target.closest("button");
      if (pointerType === "mouse" && button === 0 && !isOnNode) currentTarget.setPointerCapture(pointerId);
    },
    onPointerMove({ currentTarget, pointerId, movementX, movementY }: PointerEvent) {
      if (currentTarget.hasPointerCapture(pointerId)) currentTarget.scrollBy(-movementX, -movementY);
    },
  };

  function reveal(box: Box | undefined) {
    const view = frame.current;
    if (!box || !view) return;
    const nearest = (now: number, start: number, length: number, space: number) =>
      Math.min(start * scale - REVEAL_MARGIN, Math.max(now, (start + length) * scale + REVEAL_MARGIN - space));
    view.scrollTo(
      nearest(view.scrollLeft, box.left, box.width, view.clientWidth),
      nearest(view.scrollTop, box.top, box.height, view.clientHeight),
    );
  }

  return { frame, sheet, scale, isMeasured: room !== undefined, zoom, fit: () => setChosen("fit"), dragging, reveal };
}
