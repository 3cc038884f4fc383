import type { MouseEvent, ReactNode } from "react";

interface Props {
  eventId: string;
  onSelect: (eventId: string) => void;
  className?: string;
  children: ReactNode;
}

/** A real link, so that it can be copied or opened in a new tab. A plain click only moves the playhead. */
export function StepLink({ eventId, onSelect, className = "", children }: Props) {
  function follow(click: MouseEvent) {
    if (click.metaKey || click.ctrlKey || click.shiftKey || click.altKey) return;
    click.preventDefault();
    onSelect(eventId);
  }
  return (
    <a className={`link ${className}`} href={`?step=${encodeURIComponent(eventId)}`} onClick={follow}>
      {children}
    </a>
  );
}
