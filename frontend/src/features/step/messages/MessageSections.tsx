import { ChevronsUpDown } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Message } from "../../../api/types";
import { plural } from "../../../ui/format";
import { useGradually } from "../../../ui/payload/Gradually";
import { Section } from "../Section";
import { MessageRow } from "./MessageRow";
import { ExactTextSwitch } from "./MessageText";
import styles from "./messages.module.css";
import { layOutPrompt, toolNames } from "./prompt";
import { useStartInView } from "./useStartInView";

const AT_ONCE = { history: 500, output: 20 };

export function InputMessages({ messages, action }: { messages: Message[]; action: ReactNode }) {
  const { open, tucked } = useMemo(() => layOutPrompt(messages), [messages]);
  const names = useMemo(() => toolNames(messages), [messages]);
  const history = useGradually(messages.slice(tucked.from, tucked.to), AT_ONCE.history, "message");
  const [showsHistory, setShowsHistory] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const isTucked = !showsAll && !showsHistory && tucked.to > tucked.from;

  const rows = (from: number, to?: number) =>
    messages.slice(from, to).map((message, offset) => {
      const at = from + offset;
      const usually = open.has(at) ? "clamped" : "closed";
      return <MessageRow key={at} message={message} toolNames={names} starts={showsAll ? "whole" : usually} />;
    });
  const untuck = (
    <li>
      <button type="button" className={styles.history} onClick={() => setShowsHistory(true)}>
        <ChevronsUpDown /> Show {plural(tucked.to - tucked.from, "earlier message")}
      </button>
    </li>
  );
  const actions = (
    <>
      {action}
      <ExactTextSwitch />
      {open.size < messages.length && (
        <button type="button" className="button quiet small" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Collapse" : "Expand all"}
        </button>
      )}
    </>
  );

  return (
    <Section title="Input" note={plural(messages.length, "message")} action={actions} copies={messages}>
      <ol key={String(showsAll)} className={styles.messages}>
        {rows(0, tucked.from)}
        {isTucked ? untuck : rows(tucked.from, tucked.from + history.shown.length)}
        {!isTucked && history.more && <li>{history.more}</li>}
        {rows(tucked.to)}
      </ol>
    </Section>
  );
}

interface OutputProps {
  messages: Message[];
  startsInView: boolean;
  action: ReactNode;
}

export function OutputMessages({ messages, startsInView, action }: OutputProps) {
  const names = useMemo(() => toolNames(messages), [messages]);
  const list = useStartInView<HTMLOListElement>(startsInView);
  const { shown, more } = useGradually(messages, AT_ONCE.output, "message");
  return (
    <Section title="Output" action={action} copies={messages}>
      <ol ref={list} className={`${styles.messages} ${styles.output}`}>
        {shown.map((message, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          <MessageRow key={at} message={message} toolNames={names} starts="clamped" tall />
        ))}
      </ol>
      {more}
    </Section>
  );
}
