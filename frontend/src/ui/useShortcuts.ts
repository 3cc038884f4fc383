import { useEffect, useEffectEvent } from "react";

type KeyPress = Pick<KeyboardEvent, "key" | "repeat" | "altKey" | "ctrlKey" | "metaKey" | "preventDefault">;

export type KeyActions = Partial<Record<string, (press: KeyPress) => void>>;

const TAKES_EVERY_KEY = "input:not([type=checkbox]), textarea, select, [popover], dialog";
const TAKES_SPACE = "button, summary, input";
const SCROLLING_KEY = /^(Arrow|Page|Home|End)/;

/** Many keyboards need Option or AltGr to type a bracket. */
function isForBrowser({ key, altKey, ctrlKey, metaKey }: KeyPress): boolean {
  return metaKey || (altKey ? /^\w/.test(key) : ctrlKey);
}

/** Keys with a modifier are left to the browser. */
export function actOnKey(event: KeyPress, actions: KeyActions): void {
  const action = actions[event.key];
  if (!action || isForBrowser(event)) return;
  event.preventDefault();
  action(event);
}

function isTaken({ target, key, defaultPrevented }: KeyboardEvent): boolean {
  // For a moment after a menu closes, the focus is still within it.
  if (defaultPrevented || !(target instanceof Element) || !target.checkVisibility()) return defaultPrevented;
  const focusTakesIt = key === " " ? TAKES_SPACE : SCROLLING_KEY.test(key) && "[role=tabpanel], [role=tablist]";
  return target.closest(focusTakesIt ? `${TAKES_EVERY_KEY}, ${focusTakesIt}` : TAKES_EVERY_KEY) !== null;
}

/** Keys that work anywhere on the page, unless what has the focus has its own use for them. */
export function useShortcuts(actions: KeyActions): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => isTaken(event) || actOnKey(event, actions));
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
