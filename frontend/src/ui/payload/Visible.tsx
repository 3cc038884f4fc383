import type { ReactNode } from "react";
import { CONTROLS, nameOfControl, revealControls } from "./controls";
import styles from "./payload.module.css";

/** Later ones are named without a mark, so that binary data does not cost an element a byte. */
const MOST_MARKS = 200;

/** Recorded text within a line, with its control characters named and marked. */
export function Visible({ children: text }: { children: string }) {
  const nodes: ReactNode[] = [];
  let done = 0;
  for (const { 0: control, index } of text.matchAll(CONTROLS)) {
    if (nodes.length >= 2 * MOST_MARKS) break;
    nodes.push(
      text.slice(done, index),
      <span key={index} className={styles.control} title="A control character">
        {nameOfControl(control)}
      </span>,
    );
    done = index + control.length;
  }
  return done === 0 ? text : [...nodes, revealControls(text.slice(done))];
}
