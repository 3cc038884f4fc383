import { Circle, CircleCheck } from "lucide-react";
import type { EventDetail } from "../../../api/types";
import { Clamp } from "../../../ui/payload/Clamp";
import { formatJson, isFields, without } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { Section, ValueSection } from "../Section";
import { Exchange } from "./Exchange";
import styles from "./kinds.module.css";

export function Decision({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  if (!isFields(output) || !("choice" in output)) return <Exchange detail={detail} />;
  const offered: unknown[] | null = isFields(input) && Array.isArray(input.options) ? input.options : null;
  const choice = formatJson(output.choice);
  // The choice need not be one of the options.
  const options = new Map([...(offered ?? []), output.choice].map((option) => [formatJson(option), option]));
  const otherInput = isFields(input) ? without(input, ...(offered ? ["options"] : [])) : input;
  const wasOffered = offered?.some((option) => formatJson(option) === choice) ?? true;
  return (
    <>
      <Section title="Choice" note={wasOffered ? undefined : "Not one of the options"} copies={output.choice}>
        <ul className={styles.options}>
          {[...options].map(([json, option]) => (
            <li key={json} data-chosen={json === choice}>
              {json === choice ? <CircleCheck role="img" aria-label="Chosen" /> : <Circle />}
              <Clamp>
                <Value value={option} />
              </Clamp>
            </li>
          ))}
        </ul>
      </Section>
      <ValueSection title="Reasoning" value={output.reasoning} tall />
      <ValueSection title="Input" value={otherInput} />
      <ValueSection title="Other output" value={without(output, "choice", "reasoning")} />
    </>
  );
}
