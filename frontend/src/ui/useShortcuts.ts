import { useEffect, useEffectEvent } from "react";

export type KeyActions = Partial<Record<string, () => void>>;

type KeyPress = Pick<KeyboardEvent, "key" | "altKey" | "ctrlKey" | "metaKey" | "preventDefault">;

/** Keys with a modifier are left to the browser. */
export function actOnKey(event: KeyPress, actions: KeyActions): void {
  const action = actions[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

/** Keys that work anywhere on the page, except in a field or a menu. */
export function useShortcuts(actions: KeyActions): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isTaken = event.target instanceof Element && event.target.closest("input, textarea, select, [popover]");
    if (!isTaken) actOnKey(event, actions);
  });
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
