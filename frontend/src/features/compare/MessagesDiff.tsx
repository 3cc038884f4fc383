import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Message, Part } from "../../api/types";
import { TextDiff } from "../../ui/diff/TextDiff";
import { ValueDiff } from "../../ui/diff/ValueDiff";
import { isSame } from "../../ui/diff/valueChanges";
import { codeInWords, plural } from "../../ui/format";
import { Clamp } from "../../ui/payload/Clamp";
import { Gradually } from "../../ui/payload/Gradually";
import { asText, without } from "../../ui/payload/json";
import { Value } from "../../ui/payload/Value";
import { Visible } from "../../ui/payload/Visible";
import { type MessageChange, messageChanges, type Numbered } from "./messageChanges";
import styles from "./PairPanel.module.css";

const AT_ONCE = 20;
const BADGES = {
  removed: { tone: "danger", words: "Only in A" },
  added: { tone: "success", words: "Only in B" },
  changed: { tone: "warning", words: "Changed" },
};

export function MessagesDiff({ before, after }: { before: Message[]; after: Message[] }) {
  const changes = useMemo(() => messageChanges(before, after), [before, after]);
  const [only] = changes;
  // With nothing to stand out, the newest message says what the step was about.
  if (changes.length === 1 && only?.type === "kept") {
    const earlier = only.messages.slice(0, -1);
    return (
      <div className={styles.messages}>
        {earlier.length > 0 && <Folded messages={earlier} noun="earlier message" />}
        {only.messages.slice(-1).map(whole)}
      </div>
    );
  }
  return (
    <div className={styles.messages}>
      <Gradually items={changes} atOnce={AT_ONCE} noun="difference">
        {(change, at) => <Change key={at} change={change} />}
      </Gradually>
    </div>
  );
}

function Change({ change }: { change: MessageChange }) {
  if (change.type === "kept") return <Folded messages={change.messages} noun="equal message" />;
  if (change.type !== "changed") return <Whole message={change.message} change={change.type} />;
  const { before, after } = change;
  const longer = before.parts.length > after.parts.length ? before.parts : after.parts;
  const [oldRest, newRest] = [before, after].map((message) => without({ ...message }, "role", "parts", "number") ?? {});
  return (
    <Frame message={after} change="changed">
      <Gradually items={longer} atOnce={AT_ONCE} noun="part">
        {(_, at) => <PartDiff key={at} before={before.parts[at]} after={after.parts[at]} />}
      </Gradually>
      {!isSame(oldRest, newRest) && <ValueDiff before={oldRest} after={newRest} />}
    </Frame>
  );
}

function PartDiff({ before, after }: { before: Part | undefined; after: Part | undefined }) {
  if (before && isSame(before, after)) return <WholePart part={before} />;
  if (!before || !after || captionOf(before) !== captionOf(after)) {
    return (
      <>
        {before && <WholePart part={before} change="removed" />}
        {after && <WholePart part={after} change="added" />}
      </>
    );
  }
  const [old, now] = [bodyOf(before), bodyOf(after)];
  const areTexts = typeof old === "string" && typeof now === "string";
  return (
    <div>
      <Caption part={after} />
      {areTexts ? <TextDiff before={old} after={now} /> : <ValueDiff before={old} after={now} />}
    </div>
  );
}

function Folded({ messages, noun }: { messages: Numbered[]; noun: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={styles.folded} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? <ChevronDown /> : <ChevronRight />} {plural(messages.length, noun)}
      </button>
      {isOpen && (
        <Gradually items={messages} atOnce={AT_ONCE} noun="message">
          {whole}
        </Gradually>
      )}
    </>
  );
}

const whole = (message: Numbered) => <Whole key={message.number} message={message} />;

function Whole({ message, change }: { message: Numbered; change?: "added" | "removed" }) {
  return (
    <Frame message={message} change={change}>
      <Gradually items={message.parts} atOnce={AT_ONCE} noun="part">
        {(part, at) => <WholePart key={at} part={part} />}
      </Gradually>
    </Frame>
  );
}

function Frame({
  message,
  change,
  children,
}: {
  message: Numbered;
  change?: keyof typeof BADGES;
  children: ReactNode;
}) {
  const badge = change && BADGES[change];
  return (
    <article className={styles.message} data-tone={badge?.tone ?? "neutral"}>
      <header>
        <strong>{codeInWords(message.role)}</strong>
        <span className="faint">Message {message.number}</span>
        {badge && <span className="badge">{badge.words}</span>}
      </header>
      {children}
    </article>
  );
}

function WholePart({ part, change }: { part: Part; change?: "added" | "removed" }) {
  return (
    <div className={styles.part} data-tone={change && BADGES[change].tone}>
      {change && <span className="badge">{BADGES[change].words}</span>}
      <Caption part={part} />
      <Clamp>
        <Value value={bodyOf(part)} />
      </Clamp>
    </div>
  );
}

function Caption({ part }: { part: Part }) {
  const caption = captionOf(part);
  return (
    caption && (
      <p className={styles.caption}>
        <Visible>{caption}</Visible>
      </p>
    )
  );
}

function captionOf({ type, name }: Part): string {
  if (type === "tool_call") return `Calls ${asText(name)}`;
  return type === "text" || type === "tool_call_response" ? "" : codeInWords(asText(type));
}

function bodyOf(part: Part): unknown {
  if (part.type === "text" || part.type === "reasoning") return part.content;
  if (part.type === "tool_call") return part.arguments;
  return part.type === "tool_call_response" ? part.response : without(part, "type");
}
