import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import { panned, showing, WHOLE, zoomed } from "./zoom";

export type Zoom = ReturnType<typeof useZoom>;

const WHEEL_PIXELS_TO_DOUBLE = 200;

/** Which part of the track fills the scrubber. It follows the playhead, and the wheel over `scrubber`. */
export function useZoom(scrubber: RefObject<HTMLElement | null>, playhead: number, stepCount: number) {
  const [visible, setVisible] = useState(WHOLE);
  const [followed, setFollowed] = useState(playhead);
  if (followed !== playhead) {
    setFollowed(playhead);
    setVisible(showing(visible, playhead));
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const { left = 0, width = 1 } = scrubber.current?.getBoundingClientRect() ?? {};
    const { deltaX, deltaY, shiftKey, clientX } = event;
    event.preventDefault();
    setVisible((before) => {
      if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) return panned(before, (deltaX || deltaY) / width);
      const pointer = before.from + ((clientX - left) / width) * (before.to - before.from);
      return zoomed(before, 2 ** (-deltaY / WHEEL_PIXELS_TO_DOUBLE), pointer, stepCount);
    });
  });
  // React's own wheel listeners are passive, and could not keep a pinch from zooming the page.
  useEffect(() => {
    const element = scrubber.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, [scrubber]);

  return {
    visible,
    isZoomed: visible !== WHOLE,
    by: (factor: number) => setVisible(zoomed(showing(visible, playhead), factor, playhead, stepCount)),
    reset: () => setVisible(WHOLE),
  };
}
