import { useLayoutEffect, useRef, useState } from "react";

const offsets = new Map<string, number>();

/**
 * Whether someone is in the middle of a list: scrolled down it, or pointing or tabbing at it.
 * It also returns them to where they left the list called `name`, which a browser does only for the window.
 */
export function useReadersPlace(name: string) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(Boolean(offsets.get(name)));
  const [pointing, setPointing] = useState(false);
  const [focused, setFocused] = useState(false);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    element.scrollTop = offsets.get(name) ?? 0;
    setScrolled(element.scrollTop > 0);
    return () => {
      offsets.set(name, element.scrollTop);
    };
  }, [name]);

  return {
    isReading: scrolled || pointing || focused,
    toTop: () => scroller.current?.scrollTo({ top: 0 }),
    scrollerProps: {
      ref: scroller,
      onScroll: () => setScrolled(Boolean(scroller.current?.scrollTop)),
      onPointerEnter: () => setPointing(true),
      onPointerLeave: () => setPointing(false),
      onFocus: () => setFocused(true),
      onBlur: () => setFocused(false),
    },
  };
}
