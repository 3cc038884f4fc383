import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount, plural } from "../format";
import styles from "./payload.module.css";

interface Props<Item> {
  items: Item[];
  atOnce: number;
  noun: string;
  nouns?: string;
  children: (item: Item, at: number) => ReactNode;
}

/** Draws the start of a long list, and more of it each time that it is asked. */
export function Gradually<Item>({ items, atOnce, noun, nouns, children }: Props<Item>) {
  const [shown, setShown] = useState(atOnce);
  const left = items.length - shown;
  // Growing steps reach the end of a huge list in few presses.
  const step = Math.min(left, shown, 10 * atOnce);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {left > 0 && (
        <button type="button" className={styles.more} onClick={() => setShown(shown + step)}>
          <ChevronDown /> Show {step < left && `${formatCount(step)} of `}
          {plural(left, `more ${noun}`, nouns && `more ${nouns}`)}
        </button>
      )}
    </>
  );
}
