import { useMemo, useState } from "react";
import { formatCount } from "../format";
import { Gradually } from "../payload/Gradually";
import { wholeCharacter } from "../payload/pieces";
import { Text } from "../payload/Text";
import { Visible } from "../payload/Visible";
import styles from "./diff.module.css";
import { LONGEST_WORD, type Run, textChanges } from "./textChanges";

/** How much of a run is shown at each end before the rest is folded. */
const SHOWN = { kept: 70, added: 1500, removed: 1500 };
const WORTH_FOLDING = 120;
const LONGEST_IN_LINE = 50_000;

/** Two texts as one, word by word: what was removed is struck out, and what was added is underlined. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  const { runs, isCoarse } = useMemo(() => textChanges(before, after), [before, after]);
  return (
    <div className={styles.text} dir="auto">
      {isCoarse && (
        <p className={styles.remark}>Too different to compare word by word, so whole passages are marked.</p>
      )}
      <Gradually items={runs} atOnce={400} noun="passage">
        {(run, at) => <Passage key={at} run={run} isFirst={at === 0} isLast={at === runs.length - 1} />}
      </Gradually>
    </div>
  );
}

function Passage({ run, isFirst, isLast }: { run: Run; isFirst: boolean; isLast: boolean }) {
  const { type, text } = run;
  if (type === "kept") return <Folded run={run} showsStart={!isFirst || isLast} showsEnd={!isLast} />;
  const Mark = type === "added" ? "ins" : "del";
  return (
    <Mark className={styles[type]} data-blank={text.length < 100 && !text.trim()}>
      <Folded run={run} showsStart showsEnd />
    </Mark>
  );
}

function Folded({ run: { type, text }, showsStart, showsEnd }: { run: Run; showsStart: boolean; showsEnd: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const from = showsStart ? betweenWords(text, SHOWN[type]) : 0;
  const to = showsEnd ? betweenWords(text, text.length - SHOWN[type]) : text.length;
  if (isOpen && text.length > LONGEST_IN_LINE) return <Text>{text}</Text>;
  if (isOpen || to - from < WORTH_FOLDING) return <Visible>{text}</Visible>;
  return (
    <>
      <Visible>{text.slice(0, from)}</Visible>
      <button type="button" className={styles.fold} onClick={() => setOpen(true)}>
        Show {formatCount(to - from)} {type === "kept" ? "unchanged" : `more ${type}`} characters
      </button>
      <Visible>{text.slice(to)}</Visible>
    </>
  );
}

function betweenWords(text: string, at: number): number {
  const from = Math.max(0, at - LONGEST_WORD);
  const space = text.slice(from, Math.max(0, at)).lastIndexOf(" ");
  return space < 0 ? wholeCharacter(text, at) : from + space + 1;
}
