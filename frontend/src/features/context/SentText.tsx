import { ChevronsUpDown } from "lucide-react";
import { useMemo, useState } from "react";
import type { ContextWindow, Source } from "../../api/inspection";
import { CopyButton } from "../../ui/CopyButton";
import { formatCount, plural } from "../../ui/format";
import { Gradually } from "../../ui/payload/Gradually";
import { SaveButton } from "../../ui/payload/SaveButton";
import { Section } from "../step/Section";
import styles from "./context.module.css";
import { MessageBlock } from "./MessageBlock";
import { holds, type PromptMessage, tokensOf, wholeText } from "./prompt";
import { SOURCES } from "./sources";
import { ToolDefinitions } from "./ToolDefinitions";

/** The messages at each end that are always drawn. The start holds the instructions and the task. */
const ENDS = { first: 2, last: 4 };
const WORTH_FOLDING = 4;

interface Props {
  context: ContextWindow;
  messages: PromptMessage[];
  only: Source | null;
}

export function SentText({ context, messages, only }: Props) {
  const listed = useMemo(() => messages.filter((message) => !only || holds(message, only)), [messages, only]);
  const [showsMiddle, setShowsMiddle] = useState(false);
  const to = Math.max(ENDS.first, listed.length - ENDS.last);
  const middle = listed.slice(ENDS.first, to);
  const block = (message: PromptMessage) => (
    <MessageBlock key={message.index} message={message} shows={only ?? "all"} />
  );
  const all = plural(messages.length, "message");
  const actions = (
    <>
      <SaveButton what="the whole prompt" fileName="prompt.txt" text={() => wholeText(context)} />
      <CopyButton what="the whole prompt" text={() => wholeText(context)} />
    </>
  );
  return (
    <Section
      title="Text sent"
      note={only ? `${SOURCES[only].label} only, in ${formatCount(listed.length)} of ${all}` : all}
      action={actions}
    >
      <div className={styles.messages}>
        {context.tool_definitions && (!only || only === "system" || only === "tool") && (
          <ToolDefinitions definitions={context.tool_definitions} />
        )}
        {listed.slice(0, ENDS.first).map(block)}
        {showsMiddle || middle.length < WORTH_FOLDING ? (
          <Gradually items={middle} atOnce={100} noun="message">
            {block}
          </Gradually>
        ) : (
          <button type="button" className={styles.fold} onClick={() => setShowsMiddle(true)}>
            <ChevronsUpDown /> Show {plural(middle.length, "message")} in between
            <span className="faint">~{plural(tokensOf(middle.flatMap(({ sections }) => sections)), "token")}</span>
          </button>
        )}
        {listed.slice(to).map(block)}
      </div>
    </Section>
  );
}
