import { use, useMemo, useState } from "react";
import { CopyButton } from "../CopyButton";
import { formatCount } from "../format";
import { Highlighted } from "../Highlighted";
import { Clamped } from "./Clamp";
import { revealControls } from "./controls";
import { Pager } from "./Pager";
import styles from "./payload.module.css";
import { pageBounds, startOf } from "./pieces";
import { SaveButton } from "./SaveButton";
import { Visible } from "./Visible";

export const ENOUGH_TEXT_TO_FILL_A_CLAMP = 8000;
/** A browser lays out this much in a moment. Megabytes would freeze it. */
const LONGEST_ON_ONE_PAGE = 400_000;
const PAGE_LENGTH = 100_000;

type Look = "prose" | "code" | "json";

/** Recorded text, exactly as it is. It is never read as markup. */
export function Text({ children: text, as = "prose" }: { children: string; as?: Look }) {
  if (use(Clamped) && text.length > ENOUGH_TEXT_TO_FILL_A_CLAMP) {
    return <Block text={startOf(text, ENOUGH_TEXT_TO_FILL_A_CLAMP)} as={as} className={styles.partial} />;
  }
  return text.length > LONGEST_ON_ONE_PAGE ? <Pages text={text} as={as} /> : <Block text={text} as={as} />;
}

function Block({ text, as, className = "" }: { text: string; as: Look; className?: string }) {
  if (as === "prose") {
    return (
      <div className={`${styles.text} ${className}`} dir="auto">
        <Visible>{text}</Visible>
      </div>
    );
  }
  return (
    <pre className={`${styles.code} ${className}`}>
      {as === "json" ? <Highlighted code={revealControls(text)} /> : <Visible>{text}</Visible>}
    </pre>
  );
}

function Pages({ text, as }: { text: string; as: Look }) {
  const bounds = useMemo(() => pageBounds(text, PAGE_LENGTH), [text]);
  const [wanted, setPage] = useState(0);
  const pages = bounds.length - 1;
  const page = Math.min(wanted, pages - 1);
  return (
    <div>
      <Pager page={page} pages={pages} onPage={setPage}>
        <span className={styles.extent}>{formatCount(text.length)} characters in all</span>
        <CopyButton what="all pages" text={text} />
        <SaveButton what="all pages" fileName={as === "json" ? "payload.json" : "payload.txt"} text={() => text} />
      </Pager>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled by keyboard */}
      <div key={page} className={styles.page} tabIndex={0}>
        <Block text={text.slice(bounds[page], bounds[page + 1])} as={as} />
      </div>
    </div>
  );
}
