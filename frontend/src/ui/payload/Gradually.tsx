import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount, plural } from "../format";
import styles from "./payload.module.css";

/** The start of a long list, and a button that shows more of it while there is more. */
export function useGradually<Item>(items: Item[], atOnce: number, noun: string, nouns?: string) {
  const [count, setCount] = useState(atOnce);
  const left = items.length - count;
  // Growing steps reach the end of a huge list in few presses.
  const step = Math.min(left, Math.max(50, Math.min(count, 10 * atOnce)));
  const more = left > 0 && (
    <button type="button" className={styles.more} onClick={() => setCount(count + step)}>
      <ChevronDown /> Show {step < left && `${formatCount(step)} of `}
      {plural(left, `more ${noun}`, nouns && `more ${nouns}`)}
    </button>
  );
  return { shown: items.slice(0, count), more };
}

interface Props<Item> {
  items: Item[];
  atOnce: number;
  noun: string;
  nouns?: string;
  children: (item: Item, at: number) => ReactNode;
}

export function Gradually<Item>({ items, atOnce, noun, nouns, children }: Props<Item>) {
  const { shown, more } = useGradually(items, atOnce, noun, nouns);
  return (
    <>
      {shown.map(children)}
      {more}
    </>
  );
}
