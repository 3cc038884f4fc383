import { type RefObject, useEffect } from "react";
import { patternOf } from "./hits";

/** Named in base.css. */
const NAME = "found";
const MOST_RANGES = 1000;

function rangesIn(root: Element, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const { 0: match, index } of (node.nodeValue ?? "").matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + match.length);
      if (ranges.push(range) === MOST_RANGES) return ranges;
    }
  }
  return ranges;
}

/** Marks a text wherever it is drawn within an element. The browser paints it, so the elements stay as they are. */
export function useHighlight(within: RefObject<Element | null>, text: string): void {
  useEffect(() => {
    const root = within.current;
    if (!root || !text.trim() || !("highlights" in CSS)) return;
    const mark = () => CSS.highlights.set(NAME, new Highlight(...rangesIn(root, patternOf(text, "g"))));
    const observer = new MutationObserver(mark);
    observer.observe(root, { childList: true, subtree: true, characterData: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [within, text]);
}
