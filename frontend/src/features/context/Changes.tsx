import type { ContextWindow } from "../../api/inspection";
import { Gradually } from "../../ui/payload/Gradually";
import { Section } from "../step/Section";
import { StepLink } from "../step/StepLink";
import styles from "./context.module.css";
import { MessageBlock } from "./MessageBlock";
import { isTouched, type PromptMessage, removalsOf, summarise } from "./prompt";
import { ToolDefinitions } from "./ToolDefinitions";

const TITLE = "Since the previous call";

export function Changes({ context, messages }: { context: ContextWindow; messages: PromptMessage[] }) {
  const previous = context.previous_event_id;
  if (!previous) {
    return <Section title={TITLE} note="This is the first call, so all of it is new." />;
  }
  const removed = removalsOf(context);
  const touched = messages.filter(isTouched);
  const tools = context.tool_definitions;
  const toolsChanged = tools !== null && tools.change !== "kept";
  return (
    <Section
      title={TITLE}
      note={summarise(context) || "Nothing changed: the same prompt was sent again."}
      action={<StepLink eventId={previous} tab="context" />}
    >
      {(touched.length > 0 || toolsChanged) && (
        <div className={styles.messages}>
          {toolsChanged && <ToolDefinitions definitions={tools} showsChange />}
          <Gradually items={touched} atOnce={5} noun="new or changed message">
            {(message) => <MessageBlock key={message.index} message={message} shows="changes" />}
          </Gradually>
        </div>
      )}
      {removed.length > 0 && (
        <div className={styles.messages}>
          <Gradually items={removed} atOnce={3} noun="removal">
            {(message) => <MessageBlock key={message.index} message={message} shows="removal" />}
          </Gradually>
        </div>
      )}
    </Section>
  );
}
