import { ChevronsUpDown } from "lucide-react";
import { useMemo, useState } from "react";
import type { Message } from "../../../api/types";
import { plural } from "../../../ui/format";
import { Section } from "../Section";
import { MessageRow } from "./MessageRow";
import styles from "./messages.module.css";
import { layOutPrompt, toolNames } from "./prompt";
import { useStartInView } from "./useStartInView";

export function InputMessages({ messages }: { messages: Message[] }) {
  const { open, tucked } = useMemo(() => layOutPrompt(messages), [messages]);
  const names = useMemo(() => toolNames(messages), [messages]);
  const [showsHistory, setShowsHistory] = useState(false);
  const [showsAll, setShowsAll] = useState(false);

  const rows = (from: number, to?: number) =>
    messages.slice(from, to).map((message, offset) => {
      const at = from + offset;
      const usually = open.has(at) ? "clamped" : "closed";
      return <MessageRow key={at} message={message} toolNames={names} starts={showsAll ? "whole" : usually} />;
    });
  const history = (
    <li>
      <button type="button" className={styles.history} onClick={() => setShowsHistory(true)}>
        <ChevronsUpDown /> Show {plural(tucked.to - tucked.from, "earlier message")}
      </button>
    </li>
  );
  const expandAll = open.size < messages.length && (
    <button type="button" className="button quiet small" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Collapse" : "Expand all"}
    </button>
  );

  return (
    <Section title="Input" note={plural(messages.length, "message")} action={expandAll} copies={messages}>
      <ol key={String(showsAll)} className={styles.messages}>
        {rows(0, tucked.from)}
        {showsAll || showsHistory || tucked.to === tucked.from ? rows(tucked.from, tucked.to) : history}
        {rows(tucked.to)}
      </ol>
    </Section>
  );
}

export function OutputMessages({ messages, startsInView }: { messages: Message[]; startsInView: boolean }) {
  const names = toolNames(messages);
  const list = useStartInView<HTMLOListElement>(startsInView);
  return (
    <Section title="Output" copies={messages}>
      <ol ref={list} className={`${styles.messages} ${styles.output}`}>
        {messages.map((message, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          <MessageRow key={at} message={message} toolNames={names} starts="clamped" tall />
        ))}
      </ol>
    </Section>
  );
}
