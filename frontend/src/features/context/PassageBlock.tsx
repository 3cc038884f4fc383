import type { Source } from "../../api/inspection";
import { ChangeBadge } from "../../ui/diff/ChangeBadge";
import { TextDiff } from "../../ui/diff/TextDiff";
import { codeInWords, plural } from "../../ui/format";
import { Clamp } from "../../ui/payload/Clamp";
import { revealControls } from "../../ui/payload/controls";
import { Text } from "../../ui/payload/Text";
import { StepLink } from "../step/StepLink";
import styles from "./context.module.css";
import { type Passage, splitEdges } from "./prompt";
import { SOURCES, tinted } from "./sources";

/** Parts whose text says what they are. Others, such as reasoning, are named. */
const LOOKS = new Map<string, "prose" | "code">([
  ["text", "prose"],
  ["tool_call", "code"],
  ["tool_call_response", "code"],
]);

interface Props {
  section: Passage;
  isSetOff: boolean;
  /** In a message that is partly new, each section says what happened to it. */
  marksChange: boolean;
  isBrief: boolean;
}

export function PassageBlock({ section, isSetOff, marksChange, isBrief }: Props) {
  const { source, label, type, text, tokens, event_id, change, previous_text } = section;
  const sort = !LOOKS.has(type) && <span className={styles.sort}>{revealControls(codeInWords(type))}</span>;

  function body() {
    if (marksChange && previous_text !== null) return <TextDiff before={previous_text} after={text} />;
    const [before, words, after] = splitEdges(text);
    if (marksChange && !isSetOff) return <TextDiff before="" after={words || text} />;
    return (
      <Clamp brief={isBrief}>
        {before && <div className={styles.blank}>{before}</div>}
        <Text as={source === "tool" || source === "assistant" ? LOOKS.get(type) : "prose"}>{words}</Text>
        {after && <div className={styles.blank}>{after}</div>}
      </Clamp>
    );
  }

  if (!isSetOff) {
    return (
      <div>
        {sort}
        {body()}
      </div>
    );
  }
  return (
    <figure className={styles.pasted} style={tinted(source)}>
      <figcaption className={styles.label}>
        {marksChange && <ChangeBadge change={change} />}
        <SourceName source={source} label={label} />
        {sort}
        <span className={styles.measure}>~{plural(tokens, "token")}</span>
        {event_id && <StepLink eventId={event_id} />}
      </figcaption>
      {body()}
    </figure>
  );
}

export function SourceName({ source, label }: { source: Source; label?: string | null }) {
  const { Icon, label: name } = SOURCES[source];
  return (
    <>
      <strong className={styles.source}>
        <Icon /> {name}
      </strong>
      {label && <code className="one-line">{revealControls(label)}</code>}
    </>
  );
}
